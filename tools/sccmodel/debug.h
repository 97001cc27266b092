/* Run control for gdb: breakpoints, watchpoints and steps.
 *
 * A core that has an event serves gdb from its own coroutine. No other core runs meanwhile and no
 * scheduler event moves, so modelled time is unchanged. For the same reason all cores run whenever
 * any does, and the others are stopped wherever they last yielded: mostly within an instruction. */
#ifndef SCCMODEL_DEBUG_H
#define SCCMODEL_DEBUG_H

#include "tools/sccmodel/chip.h"

struct core;

/* gdb's own signal numbers. */
enum debug_signal { DEBUG_SIGINT = 2, DEBUG_SIGTRAP = 5, DEBUG_SIGBUS = 10, DEBUG_SIGSEGV = 11 };

/* Numbered as in gdb's Z packet. */
enum point_type { POINT_SOFTWARE, POINT_HARDWARE, POINT_WRITE, POINT_READ, POINT_ACCESS };

/* A breakpoint or watchpoint, for all cores that run `image`. */
struct debug_point {
    enum point_type type;
    unsigned image;
    uint32_t address, bytes;
};

enum debug_phase {
    PHASE_FETCHING,  /* the core has not yet checked the instruction at `pc` for a breakpoint */
    PHASE_STOPPED,   /* it is serving gdb before that instruction */
    PHASE_EXECUTING, /* it has started that instruction */
};

struct debug_state {
    uint32_t pc;
    enum debug_phase phase;
    bool is_step_armed; /* the step is complete at the next instruction */
    bool has_watch_hit;
    struct debug_point watch_hit;
};

struct debug_event {
    struct core *core;
    enum debug_signal signal;
    const struct debug_point *point; /* that was hit, or NULL */
    bool is_early_step;              /* the stepped instruction is still in progress; see debug.c */
};

void debug_insert_point(struct debug_point point);
void debug_remove_point(struct debug_point point);

/* gdb takes the cores in `resumed` to be running, and those in `stepping` to run one instruction.
 */
void debug_resume(uint64_t resumed, uint64_t stepping);

/* Call these only if board.is_debugged: before each instruction, at each data access, and to stop
 * with `signal` where the current core is. */
void debug_check_instruction(struct core *core);
void debug_check_access(struct core *core, uint32_t linear, unsigned bytes, bool write);
void debug_raise_signal(enum debug_signal signal);

#endif
