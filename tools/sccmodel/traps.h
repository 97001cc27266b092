/* Delivery of interrupts and exceptions through the IDT, which Unicorn leaves to its user. */
#ifndef SCCMODEL_TRAPS_H
#define SCCMODEL_TRAPS_H

#include "tools/sccmodel/core.h"

enum {
    VECTOR_INVALID_OPCODE = 6,
    VECTOR_NO_X87 = 7,
    VECTOR_PAGE_FAULT = 14,
    VECTOR_X87_ERROR = 16
};

void trap_interrupt(struct core *core, int vector);
void trap_exception(struct core *core, int vector, uint32_t error_code);

#endif
