#ifndef TOOLS_RCCERUN_OPTIONS_H
#define TOOLS_RCCERUN_OPTIONS_H

#include "abi/boot_block.h"
#include "tools/rccerun/core_list.h"

struct clock_preset {
    const char *name;
    uint32_t core_mhz, mesh_mhz, memory_mhz;
};

/* One of the colon-separated parts of the command line. */
struct program_options {
    char **command;   /* the program as typed, and its arguments */
    const char *path; /* of the program's file */
    uint64_t cores;   /* a bit for each core ID */
    GPtrArray *environment;
};

struct options {
    struct core_list cores; /* of the whole job, in the order listed */
    enum creek_machine machine;
    const struct clock_preset *preset;
    const char *clock_ghz; /* as typed, or NULL for the preset's */
    double timeout_seconds;
    uint32_t board_gb;
    uint32_t shm_mib;
    uint32_t seed;
    uint32_t trace_kib;
    bool tag, check, profile, gdb;
    const char *emit_directory, *trace_path, *gdb_script, *remote_host, *working_directory;
    GPtrArray *allowed, *staged, *model_parameters;
    int program_count;
    struct program_options programs[CREEK_MAX_CORES];
};

/* Handles --help and --version itself, and fails on a bad command line. */
void options_parse(struct options *options, char **arguments);

const char *options_get_machine_name(const struct options *options);

#endif
