#include "tools/rccerun/command_line.h"

#include "tools/rccerun/failure.h"

#include <stdio.h>

static const struct {
    const char *name, *value, *help;
} table[OPTION_COUNT] = {
    [OPTION_NUE] = {"nue", "N", "run on N cores, 1 to 48; also -n and -np"},
    [OPTION_CORES] = {"cores", "LIST", "run on these cores, as in 0,5,40-47 (default: 0 to N-1)"},
    [OPTION_ENV] = {"env", "NAME=VALUE", "set an environment variable; none is inherited"},
    [OPTION_GENV] = {"genv", "NAME=VALUE", "set an environment variable for every program"},
    [OPTION_HOST_FILE] = {"f", "HOSTFILE", "take the first N cores listed there"},
    [OPTION_CLOCK] = {"clock", "GHZ", "the clock in Intel's argument list (default: the preset's)"},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "end the run after this wall time, with backtraces"},
    [OPTION_TAG] = {"tag", NULL, "begin each line of output with its core, as in [07]"},
    [OPTION_WDIR] = {"wdir", "DIR", "the program's working directory"},
    [OPTION_ALLOW] = {"allow", "DIR", "let the program access DIR besides its working directory"},
    [OPTION_STAGE] = {"stage", "FILE", "pack an input file into the image"},
    [OPTION_SHM] = {"shm", "MIB", "shared DRAM for the program, up to 512 (default: 64)"},
    [OPTION_TRACE] = {"trace", "FILE", "write a timeline for Perfetto and print a summary"},
    [OPTION_TRACE_KIB] = {"trace-kib", "KIB",
                          "each core's trace buffer, 32 bytes a call (default: 2048)"},
    [OPTION_MACHINE] = {"machine", "NAME",
                        "qemu (default), model (the chip model) or scc (a board)"},
    [OPTION_EMULATOR] = {"emulator", NULL, "Intel's spelling of -machine qemu"},
    [OPTION_REMOTE] = {"remote", "[USER@]HOST",
                       "run on the board of this management PC, through ssh"},
    [OPTION_EMIT] = {"emit", "DIR", "only write the files and commands that flash a board"},
    [OPTION_BOARD] = {"board", "GB", "the board's memory: 16, 32 (default) or 64"},
    [OPTION_PRESET] = {"preset", "MHZ",
                       "core/mesh/DRAM clocks: 533/800/800 (default), 800/800/800,\n"
                       "                          800/800/1066, 800/1600/800 or 800/1600/1066"},
    [OPTION_GDB] = {"gdb", NULL, "QEMU, model: debug in gdb, with a thread for each core"},
    [OPTION_GDB_SCRIPT] = {"gdb-script", "FILE", "QEMU, model: run gdb on FILE, in batch mode"},
    [OPTION_CHECK] = {"check", NULL, "model: report stale reads, lost stores and unsafe clocks"},
    [OPTION_SEED] = {"seed", "N", "model: vary start times and latencies"},
    [OPTION_PROFILE] = {"profile", NULL, "model: print the modelled cycles of each function"},
    [OPTION_MODEL_PARAM] = {"model-param", "NAME=VALUE",
                            "model: change one of its timing parameters"},
    [OPTION_HELP] = {"help", NULL, "print this"},
    [OPTION_VERSION] = {"version", NULL, "print the version"},
};

void command_line_print_help(void)
{
    puts("Usage: rccerun -nue N [OPTION]... PROGRAM [ARGUMENT]... [: -nue N PROGRAM ...]...\n"
         "Run programs built by rccecc on the cores of Intel's SCC, emulated or real.\n");
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        g_autofree char *usage = g_strjoin(" ", table[id].name, table[id].value, NULL);
        printf("  -%-22s %s\n", usage, table[id].help);
    }
    printf("\n-nue, -cores and -env apply to the program that follows them. After --, a colon\n"
           "is an ordinary argument. -env, -genv, -allow, -stage and -model-param may be\n"
           "repeated. UE 0 reads standard input.\n"
           "The status is 0 if every core exits with 0, else that of the first core to fail,\n"
           "or %d (the model found a fault), %d (deadlock), %d (timeout), %d (rccerun failed).\n"
           "\nExample: rccecc -O2 ring.c -o ring && rccerun -nue 48 ring 100\n",
           STATUS_MODEL_FINDING, STATUS_DEADLOCK, STATUS_TIMEOUT, STATUS_LAUNCHER);
}

static enum option_id find_option(const char *word)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    if (g_str_equal(name, "n") || g_str_equal(name, "np"))
        return OPTION_NUE;
    if (g_str_equal(name, "h"))
        return OPTION_HELP;
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (g_str_equal(name, table[id].name))
            return id;
    fail("unknown option %s; see rccerun --help", word);
}

const char *command_line_get_name(enum option_id id)
{
    return table[id].name;
}

bool command_line_takes_value(const char *word)
{
    return table[find_option(word)].value != NULL;
}

const char *command_line_get_value(const struct option_values *options, enum option_id id)
{
    const GPtrArray *values = options->values[id];
    return values->len > 0 ? values->pdata[values->len - 1] : NULL;
}

static void init_values(struct option_values *options)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        options->values[id] = g_ptr_array_new();
}

/* Parses the segment that starts at `words`. Returns the start of the next one, or NULL. */
static char **parse_segment(struct option_values *job, struct segment *segment, char **words)
{
    for (; *words != NULL && **words == '-'; words++) {
        if (g_str_equal(*words, "--")) {
            segment->command = words + 1;
            return NULL;
        }
        enum option_id id = find_option(*words);
        if (table[id].value != NULL) {
            if (words[1] == NULL || *words[1] == '\0')
                fail("%s must be followed by %s", *words, table[id].value);
            words++;
        }
        g_ptr_array_add((id < OPTION_GENV ? &segment->options : job)->values[id], *words);
    }
    for (segment->command = words; *words != NULL; words++) {
        if (g_str_equal(*words, ":")) {
            *words = NULL;
            return words + 1;
        }
    }
    return NULL;
}

void command_line_parse(struct command_line *line, char **arguments)
{
    init_values(&line->job);
    for (line->segment_count = 0; arguments != NULL;) {
        if (line->segment_count == CREEK_MAX_CORES)
            fail("a job can have at most %d programs", CREEK_MAX_CORES);
        struct segment *segment = &line->segments[line->segment_count++];
        init_values(&segment->options);
        arguments = parse_segment(&line->job, segment, arguments);
    }
}
