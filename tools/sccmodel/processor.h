/* A core's execution from reset to halt. */
#ifndef SCCMODEL_PROCESSOR_H
#define SCCMODEL_PROCESSOR_H

#include "tools/sccmodel/core.h"

void processor_start(struct core *core);
void processor_stop(struct core *core);

/* Tells a core that its pins or its clock have changed, with effect from `delay_cycles` later. */
void processor_signal(struct core *core, unsigned delay_cycles);

/* Between blocks, once core->attention is due. Returns whether the next block may run. */
bool processor_handle_events(struct core *core);

/* The part of processor_handle_events that also applies within a block. `is_in_shadow` says that
 * the last instruction, such as STI, delays interrupts. Returns whether the next instruction may
 * run. */
bool processor_handle_interrupts(struct core *core, bool is_in_shadow);

uint64_t processor_get_cycles(const struct core *core);

#endif
