/* The syntax of rccerun's command line. options.h gives it its meaning. */
#ifndef TOOLS_RCCERUN_COMMAND_LINE_H
#define TOOLS_RCCERUN_COMMAND_LINE_H

#include "abi/memory_map.h"

#include <glib.h>

enum option_id {
    /* These apply to one program. */
    OPTION_NUE,
    OPTION_CORES,
    OPTION_ENV,
    /* The rest apply to the whole job. */
    OPTION_GENV,
    OPTION_HOST_FILE,
    OPTION_CLOCK,
    OPTION_TIMEOUT,
    OPTION_TAG,
    OPTION_WDIR,
    OPTION_ALLOW,
    OPTION_STAGE,
    OPTION_SHM,
    OPTION_TRACE,
    OPTION_TRACE_KIB,
    OPTION_MACHINE,
    OPTION_EMULATOR,
    OPTION_REMOTE,
    OPTION_EMIT,
    OPTION_BOARD,
    OPTION_PRESET,
    OPTION_GDB,
    OPTION_GDB_SCRIPT,
    OPTION_CHECK,
    OPTION_SEED,
    OPTION_PROFILE,
    OPTION_MODEL_PARAM,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

/* Every value of each option, in order. An option without a value has its own name. */
struct option_values {
    GPtrArray *values[OPTION_COUNT];
};

struct command_line {
    struct option_values job;
    int segment_count;
    struct segment {
        struct option_values options;
        char **command; /* a null-terminated part of the arguments; may be empty */
    } segments[CREEK_MAX_CORES];
};

/* Splits `arguments` in place at each ":". Fails on an unknown option or a missing value. */
void command_line_parse(struct command_line *line, char **arguments);

/* Returns the last value of option `id`, or NULL. */
const char *command_line_get_value(const struct option_values *options, enum option_id id);

const char *command_line_get_name(enum option_id id);

/* Returns whether the option `word` is followed by a value. Fails if it is unknown. */
bool command_line_takes_value(const char *word);

void command_line_print_help(void);

#endif
