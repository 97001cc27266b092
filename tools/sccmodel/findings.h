/* Counts and prints -check's findings. */
#ifndef SCCMODEL_FINDINGS_H
#define SCCMODEL_FINDINGS_H

#include <stdint.h>

/* An access that takes part in a finding. */
struct access {
    const char *verb; /* a past participle, or NULL if there is no such access */
    unsigned core;    /* or HOST */
    uint32_t pc;
    uint32_t address; /* linear, or 0 if unknown */
};

/* Counts a finding against the instruction at `pc` in the image of `core`. Returns whether it is
 * the first there, and so to be reported. */
bool findings_add(unsigned core, uint32_t pc);

/* Prints a finding against `core`, the backtrace of the current core, and the two accesses. Stops
 * in gdb if it is attached. */
[[gnu::format(printf, 4, 5)]] void findings_report(unsigned core, struct access first,
                                                   struct access second, const char *format, ...);

/* Prints a warning once for each instruction, with the backtrace of the current `core`. It fails
 * nothing. */
[[gnu::format(printf, 2, 3)]] void findings_warn(unsigned core, const char *format, ...);

/* Prints the total unless it is 0, and returns whether there was any finding. */
bool findings_print_total(void);

#endif
