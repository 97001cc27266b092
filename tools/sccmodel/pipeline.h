/* When each instruction of a block issues on the P54C's two pipes, if every access hits L1. */
#ifndef SCCMODEL_PIPELINE_H
#define SCCMODEL_PIPELINE_H

#include <Zydis/Zydis.h>
#include <stdint.h>

struct instruction {
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    uint8_t reads, writes, addresses; /* general registers, a bit each */
    unsigned loads, stores;
};

struct pipeline {
    unsigned next;   /* the first free cycle */
    unsigned issued; /* when the last instruction issued */
    bool v_pipe_free, exchange_free;
    bool last_adjusts_stack;
    unsigned last_cycles;
    uint8_t written, written_before; /* by the last issue slot and by the one before that */
    unsigned fpu_free, multiplier_free, status_ready;
    unsigned top, ready[8]; /* when each x87 register's value is there */
};

/* Returns the cycle in which the instruction issues. */
unsigned pipeline_issue(struct pipeline *pipeline, const struct instruction *instruction);
unsigned pipeline_finish(const struct pipeline *pipeline);

bool is_repeated(const struct instruction *instruction);
unsigned pipeline_get_repeat_setup(const struct instruction *instruction);

#endif
