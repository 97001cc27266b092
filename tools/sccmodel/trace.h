/* Tracing: a hook before every instruction, for the cores that need to stop within a block. Those
 * are cores that can be interrupted, whose x87 can raise an exception, or that run under gdb. */
#ifndef SCCMODEL_TRACE_H
#define SCCMODEL_TRACE_H

#include "tools/sccmodel/core.h"

#include <unicorn/unicorn.h>

struct trace {
    uint64_t translation_key; /* make_site_key of the translation that Unicorn last entered */
    unsigned next_index;      /* of the block's next boundary */
    /* EFLAGS before the last instruction that accesses memory. With this hook installed, Unicorn
     * computes them wrongly at a page fault. */
    uint32_t flags;
};

bool trace_is_needed(const struct core *core);

/* Whether the traced core has further instructions in its current block. */
bool trace_is_within_block(const struct core *core);

/* The cycles from core->now to the issue of the instruction at which the traced core is. */
uint32_t trace_get_unspent_cycles(const struct core *core);

void trace_on_instruction(uc_engine *engine, uint64_t address, uint32_t bytes, void *data);

#endif
