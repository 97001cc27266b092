/* Everything that a machine needs to start a run. */
#ifndef TOOLS_RCCERUN_LAUNCH_H
#define TOOLS_RCCERUN_LAUNCH_H

#include "tools/rccerun/image.h"
#include "tools/rccerun/options.h"

struct program {
    struct image image;
    char **command; /* the path as typed, and the arguments */
    uint64_t ues;   /* a bit for each UE that runs it */
    struct creek_boot_block block;
    GByteArray *data; /* arguments, environment and staged files */
};

struct launch {
    const struct options *options;
    struct creek_boot_block block; /* only the fields that all programs share */
    int program_count;
    struct program programs[CREEK_MAX_CORES];
};

/* Fails if a program is unreadable, does not fit the machine or cannot run with the others. */
void launch_prepare(struct launch *launch, const struct options *options);

const struct program *launch_get_program(const struct launch *launch, int ue);

/* Returns a bit for the core of each of the run's UEs in `ues`. */
uint64_t launch_get_cores(const struct launch *launch, uint64_t ues);

#endif
