/* The modelled board as a whole: its settings, its cores, and what its host can do to it. */
#ifndef SCCMODEL_BOARD_H
#define SCCMODEL_BOARD_H

#include "tools/sccmodel/chip.h"

struct board {
    uint64_t seed;
    unsigned gigabytes;
    unsigned core_divider, mesh_divider, memory_divider; /* of the fast clock */
    bool check, profile;
    bool skip_waits;
    bool is_debugged; /* gdb is attached */
    uint64_t running; /* cores that are neither in reset nor halted with interrupts disabled */
    bool faulted;
};

extern struct board board;

void board_power_on(void);
bool board_load(const char *mt_path, uint64_t *listed_cores);
void board_set_reset(uint64_t cores, bool held);

/* Ends the run: on silicon the core, or the whole chip, would hang. */
struct core;
[[noreturn]] void board_fault(struct core *core, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns a pseudo-random hash of `salt` and the seed. */
uint64_t board_get_random(uint64_t salt);

#endif
