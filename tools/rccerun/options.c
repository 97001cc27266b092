#include "tools/rccerun/options.h"

#include "tools/rccerun/command_line.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/input.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const struct clock_preset presets[] = {
    {"533/800/800", 533, 800, 800},     {"800/800/800", 800, 800, 800},
    {"800/800/1066", 800, 800, 1066},   {"800/1600/800", 800, 1600, 800},
    {"800/1600/1066", 800, 1600, 1066},
};

static const char *const machine_names[] = {
    [CREEK_MACHINE_QEMU] = "qemu", [CREEK_MACHINE_MODEL] = "model", [CREEK_MACHINE_SCC] = "scc"};

static struct command_line line;

static const char *get_value(enum option_id id)
{
    return command_line_get_value(&line.job, id);
}

static uint32_t parse_integer(enum option_id id, const char *text, uint32_t minimum,
                              uint32_t maximum)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text, 10, minimum, maximum, &number, NULL))
        fail("-%s takes an integer from %u to %u, not \"%s\"", command_line_get_name(id), minimum,
             maximum, text);
    return (uint32_t)number;
}

/* Returns 0 if option `id` is absent. */
static double get_positive_number(enum option_id id)
{
    constexpr double minimum = 0.001;
    constexpr double maximum = 1e8;
    const char *text = get_value(id);
    if (text == NULL)
        return 0;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (*end != '\0' || !(number >= minimum && number <= maximum))
        fail("-%s takes a number from %g to %g, not \"%s\"", command_line_get_name(id), minimum,
             maximum, text);
    return number;
}

static enum creek_machine select_machine(void)
{
    const char *name = get_value(OPTION_MACHINE);
    if (name == NULL)
        return get_value(OPTION_EMIT) != NULL || get_value(OPTION_REMOTE) != NULL
                   ? CREEK_MACHINE_SCC
                   : CREEK_MACHINE_QEMU;
    for (size_t i = 0; i < G_N_ELEMENTS(machine_names); i++)
        if (g_str_equal(name, machine_names[i]))
            return (enum creek_machine)i;
    fail("-machine takes qemu, model or scc, not \"%s\"", name);
}

const char *options_get_machine_name(const struct options *options)
{
    return machine_names[options->machine];
}

static const struct clock_preset *find_preset(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++)
        if (g_str_equal(name, presets[i].name))
            return &presets[i];
    fail("there is no clock preset \"%s\"; rccerun --help lists the five", name);
}

static uint32_t parse_board_size(const char *size)
{
    if (!g_strv_contains((const char *const[]){"16", "32", "64", NULL}, size))
        fail("-board takes 16, 32 or 64, not \"%s\"", size);
    return parse_integer(OPTION_BOARD, size, 0, UINT32_MAX);
}

static void set_variables(GPtrArray *environment, const struct option_values *source,
                          enum option_id id)
{
    for (guint index = 0; index < source->values[id]->len; index++) {
        char *assignment = source->values[id]->pdata[index];
        size_t name_bytes = strcspn(assignment, "=");
        if (name_bytes == 0 || assignment[name_bytes] == '\0')
            fail("-%s takes NAME=VALUE, not \"%s\"", command_line_get_name(id), assignment);
        for (guint i = 0; i < environment->len; i++)
            if (strncmp(environment->pdata[i], assignment, name_bytes + 1) == 0)
                g_ptr_array_remove_index(environment, i);
        g_ptr_array_add(environment, assignment);
    }
}

/* Returns the cores of -cores `text` if given, else those of the host file, else all 48. Fails if
 * there are fewer than `minimum_count`. */
static struct core_list read_core_list(const char *text, int minimum_count)
{
    const char *path = get_value(OPTION_HOST_FILE);
    if (text != NULL && path != NULL)
        fail("-cores and -f exclude each other");
    const char *list_text = text ?: "0-47";
    g_autoptr(GBytes) content = path != NULL ? input_read("host file", path, HOST_FILE_MAX_KIB)
                                             : g_bytes_new(list_text, strlen(list_text));
    g_autofree char *source =
        g_strconcat(path != NULL ? "host file " : "-cores ", path ?: list_text, NULL);
    struct core_list list;
    int line_number = 0;
    GError *error = NULL;
    if (!core_list_parse(g_bytes_get_data(content, NULL), g_bytes_get_size(content), &list,
                         &line_number, &error)) {
        if (path != NULL && line_number > 0)
            fail("%s: line %d: %s", source, line_number, error->message);
        fail("%s: %s", source, error->message);
    }
    if (list.count < minimum_count)
        fail("%s lists only %d of the %d cores requested", source, list.count, minimum_count);
    return list;
}

static const char *get_segment_value(int index, enum option_id id)
{
    return command_line_get_value(&line.segments[index].options, id);
}

/* Returns the -nue of segment `index`, or 0 if it has none and `is_optional`. */
static int get_ue_count(int index, bool is_optional)
{
    const char *text = get_segment_value(index, OPTION_NUE);
    if (text != NULL)
        return (int)parse_integer(OPTION_NUE, text, 1, CREEK_MAX_CORES);
    if (is_optional)
        return 0;
    if (line.segment_count == 1)
        fail("say how many cores to use with -nue N; see rccerun --help");
    fail("program %d of %d has no -nue N; to pass \":\" as an argument, put -- before the program",
         index + 1, line.segment_count);
}

/* Each program has its own -cores. */
static void assign_listed_cores(struct options *options)
{
    for (int index = 0; index < line.segment_count; index++) {
        const char *text = get_segment_value(index, OPTION_CORES);
        if (text == NULL)
            fail("program %d has no -cores; give -cores for the first program only, or for all",
                 index + 1);
        int count = get_ue_count(index, true);
        struct core_list list = read_core_list(text, MAX(count, 1));
        for (int i = 0; i < (count ?: list.count); i++) {
            if (memchr(options->cores.cores, list.cores[i], (size_t)options->cores.count) != NULL)
                fail("core %d is in the -cores of two programs", list.cores[i]);
            options->cores.cores[options->cores.count++] = list.cores[i];
            options->programs[index].cores |= UINT64_C(1) << list.cores[i];
        }
    }
}

/* The programs take consecutive ranks, which ascend with the core IDs, of the job's one list. */
static void assign_consecutive_ranks(struct options *options)
{
    int total_count = 0;
    for (int index = 0; index < line.segment_count; index++)
        total_count += get_ue_count(index, false);
    if (total_count > CREEK_MAX_CORES)
        fail("the programs need %d cores, and the chip has %d", total_count, CREEK_MAX_CORES);
    options->cores = read_core_list(get_segment_value(0, OPTION_CORES), total_count);
    options->cores.count = total_count;

    uint64_t unassigned = 0;
    for (int i = 0; i < total_count; i++)
        unassigned |= UINT64_C(1) << options->cores.cores[i];
    for (int index = 0; index < line.segment_count; index++)
        for (int count = get_ue_count(index, false); count > 0; count--) {
            options->programs[index].cores |= unassigned & -unassigned;
            unassigned &= unassigned - 1;
        }
}

/* Tries `name` in the program's working directory, then in rccerun's, then in PATH. */
static const char *find_program(const char *name)
{
    const char *directory = get_value(OPTION_WDIR);
    if (directory != NULL && !g_path_is_absolute(name)) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return g_file_test(name, G_FILE_TEST_EXISTS) ? name : g_find_program_in_path(name) ?: name;
}

static void parse_programs(struct options *options)
{
    options->program_count = line.segment_count;
    if (get_segment_value(line.segment_count - 1, OPTION_CORES) != NULL)
        assign_listed_cores(options);
    else
        assign_consecutive_ranks(options);

    for (int index = 0; index < line.segment_count; index++) {
        const struct segment *segment = &line.segments[index];
        struct program_options *program = &options->programs[index];
        if (segment->command[0] == NULL)
            fail("no program to run; see rccerun --help");
        if (index > 0 && get_segment_value(index, OPTION_CORES) != NULL &&
            get_segment_value(line.segment_count - 1, OPTION_CORES) == NULL)
            fail("give -cores for the first program only, or for all");
        program->command = segment->command;
        program->path = find_program(segment->command[0]);
        program->environment = g_ptr_array_new();
        set_variables(program->environment, &line.job, OPTION_GENV);
        set_variables(program->environment, &segment->options, OPTION_ENV);
    }
}

static void check_conflicts(enum creek_machine machine)
{
    enum {
        QEMU = 1 << CREEK_MACHINE_QEMU,
        MODEL = 1 << CREEK_MACHINE_MODEL,
        SCC = 1 << CREEK_MACHINE_SCC
    };
    static const unsigned supported_machines[OPTION_COUNT] = {
        [OPTION_EMULATOR] = QEMU, [OPTION_GDB] = QEMU | MODEL, [OPTION_GDB_SCRIPT] = QEMU | MODEL,
        [OPTION_CHECK] = MODEL,   [OPTION_SEED] = MODEL,       [OPTION_PROFILE] = MODEL,
        [OPTION_EMIT] = SCC,      [OPTION_REMOTE] = SCC,       [OPTION_MODEL_PARAM] = MODEL};
    static const enum option_id run_options[] = {
        OPTION_TRACE, OPTION_ALLOW,   OPTION_WDIR,   OPTION_GDB,         OPTION_GDB_SCRIPT,
        OPTION_CHECK, OPTION_PROFILE, OPTION_REMOTE, OPTION_MODEL_PARAM, OPTION_SEED};

    for (size_t i = 0; i < G_N_ELEMENTS(run_options); i++)
        if (get_value(OPTION_EMIT) != NULL && get_value(run_options[i]) != NULL)
            fail("-%s needs a run, and -emit makes none", command_line_get_name(run_options[i]));
    for (enum option_id id = OPTION_GENV; id < OPTION_COUNT; id++) {
        unsigned machines = supported_machines[id];
        if (get_value(id) != NULL && machines != 0 && (machines >> machine & 1) == 0)
            fail("-%s works only with -machine %s%s", command_line_get_name(id),
                 machine_names[__builtin_ctz(machines)],
                 machines == (QEMU | MODEL) ? " or model" : "");
    }
    if (get_value(OPTION_TRACE_KIB) != NULL && get_value(OPTION_TRACE) == NULL)
        fail("-trace-kib works only with -trace");
}

static void handle_queries(void)
{
    if (get_value(OPTION_HELP) != NULL)
        command_line_print_help();
    else if (get_value(OPTION_VERSION) != NULL)
        puts("rccerun (Creekbed) " CREEKBED_VERSION);
    else
        return;
    if (fflush(stdout) != 0)
        fail("cannot write standard output");
    exit(EXIT_SUCCESS);
}

void options_parse(struct options *options, char **arguments)
{
    command_line_parse(&line, arguments);
    handle_queries();
    *options = (struct options){
        .machine = select_machine(),
        .preset = find_preset(get_value(OPTION_PRESET) ?: presets[0].name),
        .clock_ghz = get_value(OPTION_CLOCK),
        .timeout_seconds = get_positive_number(OPTION_TIMEOUT),
        .board_gb = parse_board_size(get_value(OPTION_BOARD) ?: "32"),
        .shm_mib =
            parse_integer(OPTION_SHM, get_value(OPTION_SHM) ?: G_STRINGIFY(CREEK_SHM_DEFAULT_MIB),
                          1, CREEK_SHM_MAX_MIB),
        .seed = parse_integer(OPTION_SEED, get_value(OPTION_SEED) ?: "0", 0, UINT32_MAX),
        .trace_kib =
            parse_integer(OPTION_TRACE_KIB, get_value(OPTION_TRACE_KIB) ?: "2048", 1, 256 << 10),
        .tag = get_value(OPTION_TAG) != NULL,
        .check = get_value(OPTION_CHECK) != NULL,
        .profile = get_value(OPTION_PROFILE) != NULL,
        .gdb = get_value(OPTION_GDB) != NULL || get_value(OPTION_GDB_SCRIPT) != NULL,
        .emit_directory = get_value(OPTION_EMIT),
        .trace_path = get_value(OPTION_TRACE),
        .gdb_script = get_value(OPTION_GDB_SCRIPT),
        .remote_host = get_value(OPTION_REMOTE),
        .working_directory = get_value(OPTION_WDIR) ?: ".",
        .allowed = line.job.values[OPTION_ALLOW],
        .staged = line.job.values[OPTION_STAGE],
        .model_parameters = line.job.values[OPTION_MODEL_PARAM],
    };
    get_positive_number(OPTION_CLOCK);
    check_conflicts(options->machine);
    if (options->gdb_script != NULL && access(options->gdb_script, R_OK) != 0)
        fail("cannot read gdb script %s: %s", options->gdb_script, g_strerror(errno));
    parse_programs(options);
}
