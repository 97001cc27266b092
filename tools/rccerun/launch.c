#include "tools/rccerun/launch.h"

#include "abi/qemu_layout.h"
#include "tools/rccerun/board_layout.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/input.h"
#include "tools/rccerun/ue_set.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static constexpr uint32_t MIB = 1 << 20;

/* The stack's guard, the page tables and a little heap. */
static constexpr uint32_t RUNTIME_RESERVE_BYTES = 5 * MIB;

/* Modelled runs repeat exactly, so they cannot depend on chance or on the date: 2010-01-01. */
static constexpr uint32_t MODEL_RUN_ID = 0x5CC0DE48;
static constexpr uint32_t MODEL_START_TIME = 1262304000;

static uint32_t append_bytes(GByteArray *data, const void *content, size_t bytes)
{
    if (bytes > CREEK_LAUNCH_MAX_BYTES - data->len)
        fail("arguments, environment and staged files exceed the limit of %u MiB",
             CREEK_LAUNCH_MAX_BYTES / MIB);
    uint32_t offset = data->len;
    g_byte_array_append(data, content, (guint)bytes);
    return offset;
}

static uint32_t append_string(GByteArray *data, const char *text)
{
    return append_bytes(data, text, strlen(text) + 1);
}

static GPtrArray *build_intel_arguments(const struct options *options, char **command)
{
    GPtrArray *arguments = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(arguments, g_strdup(command[0]));
    g_ptr_array_add(arguments, g_strdup_printf("%d", options->cores.count));
    g_ptr_array_add(arguments, options->clock_ghz != NULL
                                   ? g_strdup(options->clock_ghz)
                                   : g_strdup_printf("0.%03u", options->preset->core_mhz));
    for (int i = 0; i < options->cores.count; i++)
        g_ptr_array_add(arguments, g_strdup_printf("%02d", options->cores.cores[i]));
    for (char **word = command + 1; *word != NULL; word++)
        g_ptr_array_add(arguments, g_strdup(*word));
    return arguments;
}

/* Each file is read once for all programs, since it may be a pipe. */
static GPtrArray *read_staged_files(const GPtrArray *paths)
{
    GPtrArray *contents = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    size_t total_bytes = 0;
    for (guint i = 0; i < paths->len && total_bytes <= CREEK_LAUNCH_MAX_BYTES; i++) {
        GBytes *content = input_read("staged file", paths->pdata[i], CREEK_LAUNCH_MAX_BYTES / 1024);
        total_bytes += g_bytes_get_size(content);
        g_ptr_array_add(contents, content);
    }
    return contents;
}

static void pack_data(struct program *program, const struct options *options,
                      const GPtrArray *environment, const GPtrArray *staged_contents)
{
    GByteArray *data = program->data = g_byte_array_new();
    struct creek_staged_file entry = {};
    for (guint i = 0; i < staged_contents->len; i++)
        append_bytes(data, &entry, sizeof entry);

    g_autoptr(GPtrArray) arguments = build_intel_arguments(options, program->command);
    for (guint i = 0; i < arguments->len; i++)
        append_string(data, arguments->pdata[i]);
    for (guint i = 0; i < environment->len; i++)
        append_string(data, environment->pdata[i]);

    for (guint i = 0; i < staged_contents->len; i++) {
        GBytes *content = staged_contents->pdata[i];
        entry.name_offset = append_string(data, options->staged->pdata[i]);
        entry.bytes = (uint32_t)g_bytes_get_size(content);
        entry.data_offset = append_bytes(data, g_bytes_get_data(content, NULL), entry.bytes);
        memcpy(data->data + i * sizeof entry, &entry, sizeof entry);
    }
    program->block.argument_count = arguments->len;
    program->block.environment_count = environment->len;
    program->block.staged_count = staged_contents->len;
    program->block.launch_bytes = data->len;
}

/* Under QEMU the cores divide a PC's memory, but get no more than on the board. */
static uint32_t get_private_bytes(const struct options *options)
{
    /* Boot may turn a core's last slot into shared DRAM. */
    uint32_t board_bytes = (board_get_private_slots(options->board_gb) - 1) * CREEK_SLOT_BYTES;
    if (options->machine != CREEK_MACHINE_QEMU)
        return board_bytes;
    uint32_t total_bytes = CREEK_QEMU_RAM_LIMIT - CREEK_QEMU_SHM - options->shm_mib * MIB;
    uint32_t core_bytes = total_bytes / (uint32_t)options->cores.count;
    return MIN(board_bytes, core_bytes - core_bytes % MIB);
}

static void check_memory_limit(const struct program *program)
{
    const struct creek_boot_block *block = &program->block;
    uint64_t required_bytes = (uint64_t)block->launch_address + block->launch_bytes +
                              CREEK_STACK_BYTES + RUNTIME_RESERVE_BYTES + block->trace_bytes;
    if (required_bytes > block->private_bytes)
        fail("%s needs %u MiB per core with its stack%s, and each core has %u MiB %s",
             program->command[0], (uint32_t)((required_bytes + MIB - 1) / MIB),
             block->trace_bytes != 0 ? " and trace buffer" : "", block->private_bytes / MIB,
             block->machine == CREEK_MACHINE_QEMU ? "in this QEMU run" : "on this board");
}

/* The runtime derives the layout of shared memory from the markers in rcce/core/features.h. */
static void check_shared_layout(const struct program *first, const struct program *other)
{
    static const struct {
        const char *symbol, *feature;
        const char *precondition; /* if set, `symbol` matters only together with this one */
    } markers[] = {
        {"creek_uses_gory", "is compiled with -DGORY", NULL},
        {"creek_uses_mpb_space", "allocates flags or memory in the MPB", NULL},
        {"creek_uses_polled_barrier", "uses a polled barrier", NULL},
        {"creek_tags_any_flag", "uses tagged flags", NULL},
        {"creek_uses_windows", "uses MPI windows", NULL},
        {"creek_uses_shared_heap", "allocates MPI memory in shared DRAM", NULL},
        {"creek_uses_shmalloc", "calls RCCE_shmalloc", "creek_uses_shared_heap"},
    };
    if (g_bytes_equal(first->image.file, other->image.file))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        if (markers[i].precondition != NULL &&
            image_has_symbol(&first->image, markers[i].precondition) == 0)
            continue;
        int in_first = image_has_symbol(&first->image, markers[i].symbol);
        int in_other = image_has_symbol(&other->image, markers[i].symbol);
        if (in_first < 0 || in_other < 0)
            fail("%s has been stripped, so its MPB layout cannot be compared with the others'",
                 (in_first < 0 ? first : other)->command[0]);
        if (in_first != in_other)
            fail("%s and %s cannot share a layout of the MPB and shared DRAM: only %s %s",
                 first->command[0], other->command[0], (in_first != 0 ? first : other)->command[0],
                 markers[i].feature);
    }
}

static void fill_shared_block(struct creek_boot_block *block, const struct options *options)
{
    bool is_modelled = options->machine == CREEK_MACHINE_MODEL;
    *block = (struct creek_boot_block){
        .magic = CREEK_BOOT_MAGIC,
        .version = CREEK_ABI_VERSION,
        .machine = options->machine,
        .flags = (options->emit_directory != NULL ? CREEK_BOOT_NO_HOST : 0U) |
                 (options->machine == CREEK_MACHINE_SCC ? CREEK_BOOT_RESTORE_POWER : 0U),
        .run_id = is_modelled ? MODEL_RUN_ID : (uint32_t)g_random_int_range(1, INT32_MAX),
        .private_bytes = get_private_bytes(options),
        .shm_mib = options->shm_mib,
        .core_mhz = options->preset->core_mhz,
        .mesh_mhz = options->preset->mesh_mhz,
        .memory_mhz = options->preset->memory_mhz,
        .start_time = is_modelled ? MODEL_START_TIME : (uint32_t)time(NULL),
        .trace_bytes = options->trace_path != NULL ? options->trace_kib << 10 : 0,
        .program_count = (uint32_t)options->program_count,
        .entropy = {options->seed},
    };
    if (!is_modelled && getentropy(block->entropy, sizeof block->entropy) != 0)
        fail("cannot get random bytes: %s", g_strerror(errno));
    for (int core = 0; core < CREEK_MAX_CORES; core++)
        if (memchr(options->cores.cores, core, (size_t)options->cores.count) != NULL)
            block->core_of_ue[block->ue_count++] = (uint8_t)core;
}

static void load_program(struct launch *launch, int index, const GPtrArray *staged_contents)
{
    const struct program_options *source = &launch->options->programs[index];
    struct program *program = &launch->programs[index];
    g_autoptr(GBytes) file = input_read("program", source->path, IMAGE_MAX_KIB);
    GError *error = NULL;
    if (!image_parse(&program->image, file, &error))
        fail("%s: %s", source->path, error->message);

    program->command = source->command;
    for (int ue = 0; ue < (int)launch->block.ue_count; ue++)
        if ((source->cores >> launch->block.core_of_ue[ue] & 1) != 0)
            program->ues |= ue_get_bit(ue);
    program->block = launch->block;
    program->block.launch_address = program->image.launch_address;
    program->block.program_index = (uint32_t)index;
    program->block.first_ue = (uint32_t)__builtin_ctzll(program->ues);
    pack_data(program, launch->options, source->environment, staged_contents);
    check_memory_limit(program);
    if (index > 0)
        check_shared_layout(&launch->programs[0], program);
}

void launch_prepare(struct launch *launch, const struct options *options)
{
    launch->options = options;
    launch->program_count = options->program_count;
    fill_shared_block(&launch->block, options);
    g_autoptr(GPtrArray) staged_contents = read_staged_files(options->staged);
    for (int i = 0; i < launch->program_count; i++)
        load_program(launch, i, staged_contents);
}

const struct program *launch_get_program(const struct launch *launch, int ue)
{
    const struct program *program = launch->programs;
    while ((program->ues & ue_get_bit(ue)) == 0)
        program++;
    return program;
}

uint64_t launch_get_cores(const struct launch *launch, uint64_t ues)
{
    uint64_t cores = 0;
    for (int ue = 0; ue < (int)launch->block.ue_count; ue++)
        if ((ues & ue_get_bit(ue)) != 0)
            cores |= UINT64_C(1) << launch->block.core_of_ue[ue];
    return cores;
}
