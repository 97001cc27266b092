/* A run of instructions as Unicorn executes it, decoded once for all cores. */
#ifndef SCCMODEL_BLOCK_H
#define SCCMODEL_BLOCK_H

#include "tools/sccmodel/x87.h"

#include <glib.h>
#include <stdint.h>

enum {
    LONGEST_INSTRUCTION = 15,
    MAX_X87_BYTES_IN_BLOCK = 96, /* see engine.c */
};

/* The profile's categories of cycles. */
enum cost {
    COST_EXECUTE,
    COST_BRANCH,
    COST_L2,
    COST_DRAM,
    COST_MESH,
    COST_WRITE,
    COST_TLB,
    COST_IDLE,
    COSTS,
};

enum step_kind {
    STEP_INVALIDATE_MPBT,
    STEP_WRITE_BACK_L1,
    STEP_DISCARD_L1,
    STEP_X87_REGISTER,
    /* Unicorn calls a hook at each of the rest. */
    STEP_ACCESS,
    STEP_READ_TSC,
    STEP_CPUID,
    STEP_X87, /* with a memory operand, or FNSTSW AX */
    STEP_END,
};

/* An event within a block, `cycle` cycles after its start if nothing stalls. */
struct step {
    uint32_t pc;
    uint32_t cycle;
    enum step_kind kind;
    const struct x87_instruction *x87;
};

/* The class of a block's last instruction. */
enum terminator {
    END_PLAIN,
    END_CONDITIONAL,
    END_JUMP,   /* any other near transfer */
    END_REPEAT, /* a string instruction: Unicorn starts a block for each further element */
    END_FAR,
    END_IRET,
    END_CONTROL_REGISTER,
    END_LOAD_CR3,
    END_INVLPG,
    END_SHADOW, /* the next instruction cannot be interrupted */
    END_HALT,
    END_INTERRUPT,
};

/* Bytes that Unicorn executes instead of the program's. */
struct patch {
    uint32_t pc;
    uint8_t length;
    uint8_t bytes[LONGEST_INSTRUCTION];
};

/* The start of an instruction. */
struct boundary {
    uint32_t pc, cycle;
    bool accesses_memory;
    const struct x87_instruction *x87; /* or NULL */
};

struct block {
    uint32_t pc, bytes;
    uint32_t last_pc;
    unsigned image; /* see symbols.h */
    enum terminator terminator;
    unsigned instructions;
    unsigned cycles;
    unsigned repeat_setup; /* cycles that a string instruction's first element costs extra */
    bool is_word_fill;     /* it consists of REP STOSD, with 32-bit addresses */
    bool has_hidden_state; /* it uses state other than general registers and memory */
    uint8_t non_counter_registers; /* registers used other than as a down-counter */
    struct effective_address invalidated;
    struct step *steps;
    struct boundary *boundaries; /* one for each of `instructions` */
    GArray *patches;

    uint64_t executed;
    uint64_t cycles_by[COSTS];
};

/* Decodes the instructions that start within `bytes`; `code` has 15 bytes more than that. */
struct block *block_decode(uint32_t pc, const uint8_t *code, uint32_t bytes, bool is_32_bit,
                           unsigned image);

/* Returns the length of the block that Unicorn would translate at `code` if its buffer of
 * operations were unlimited. `code` has MAX_BLOCK_BYTES + 15 bytes. */
enum { MAX_BLOCK_BYTES = 4096 };
uint32_t block_measure(const uint8_t *code, bool is_32_bit);

/* The current block of a core that is between blocks. */
extern struct block no_block;

/* Every block decoded so far. */
GList *block_list_all(void);

#endif
