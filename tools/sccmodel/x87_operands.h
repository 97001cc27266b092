/* x87 instructions whose operand is in memory or in AX. */
#ifndef SCCMODEL_X87_OPERANDS_H
#define SCCMODEL_X87_OPERANDS_H

#include "tools/sccmodel/core.h"

/* Executes `instruction`, which is at core->pc, with its accesses. Call it from the CPUID hook. */
void x87_execute_with_operand(struct core *core, const struct x87_instruction *instruction);

#endif
