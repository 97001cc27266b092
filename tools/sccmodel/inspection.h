/* A debugger's access to a core. Reading has no side effect and takes no modelled time. */
#ifndef SCCMODEL_INSPECTION_H
#define SCCMODEL_INSPECTION_H

#include "tools/sccmodel/core.h"

/* The start of gdb's i386 register set. */
struct debug_registers {
    uint32_t general[GENERAL_REGISTERS];
    uint32_t eip, eflags;
    uint32_t segments[6]; /* CS, SS, DS, ES, FS, GS */
    uint8_t x87_stack[X87_REGISTERS][X87_REGISTER_BYTES];
    uint32_t fctrl, fstat, ftag, fiseg, fioff, foseg, fooff, fop;
};

void inspection_read_registers(const struct core *core, struct debug_registers *registers);

/* Fails unless the core is stopped between instructions, or if a segment register would change. */
bool inspection_write_registers(struct core *core, const struct debug_registers *registers);

/* Writes `byte` to memory and to the core's own cached copies. Fails if `linear` is not memory. */
bool inspection_write_byte(struct core *core, uint32_t linear, uint8_t byte);

/* Appends the words of the line at `linear` in each cache, the write-combine buffer and memory. */
void inspection_describe_line(const struct core *core, uint32_t linear, GString *text);
void inspection_describe_time(const struct core *core, GString *text);

#endif
