/* The plain Pentium's pairing rules and instruction timings.  */
#include "tools/sccmodel/pipeline.h"

#include "tools/sccmodel/parameters.h"

#include <glib.h>

#define M(name) ZYDIS_MNEMONIC_##name

enum pairing { UNPAIRED = 0, IN_U = 1, IN_V = 2, IN_EITHER = IN_U | IN_V };
enum { FPU_OVERLAP = 2, STATUS_CYCLES = 5 };

struct timing {
    unsigned cycles;
    enum pairing pairing;
};

/* Cycles with register operands, then with one in memory. The rest take 2. */
static const uint8_t unpaired_cycles[ZYDIS_MNEMONIC_MAX_VALUE + 1][2] = {
    [M(NEG)] = {1, 3},     [M(NOT)] = {1, 3},     [M(MOVZX)] = {3, 3},       [M(MOVSX)] = {3, 3},
    [M(CBW)] = {3, 3},     [M(CWDE)] = {3, 3},    [M(BSWAP)] = {1, 1},       [M(XLAT)] = {4, 4},
    [M(SHLD)] = {4, 5},    [M(SHRD)] = {4, 5},    [M(BT)] = {4, 9},          [M(BTS)] = {7, 13},
    [M(BTR)] = {7, 13},    [M(BTC)] = {7, 13},    [M(BSF)] = {20, 20},       [M(BSR)] = {39, 39},
    [M(XADD)] = {3, 4},    [M(CMPXCHG)] = {5, 6}, [M(CMPXCHG8B)] = {10, 10}, [M(LEAVE)] = {3, 3},
    [M(ENTER)] = {11, 11}, [M(PUSHAD)] = {5, 5},  [M(POPAD)] = {5, 5},       [M(PUSHFD)] = {4, 4},
    [M(POPFD)] = {6, 6},   [M(CLI)] = {7, 7},     [M(STI)] = {7, 7},         [M(LOOP)] = {5, 5},
    [M(JECXZ)] = {5, 5},   [M(IRETD)] = {27, 27}, [M(CPUID)] = {14, 14},     [M(INVLPG)] = {25, 25},
    [M(INVD)] = {15, 15},  [M(CLTS)] = {10, 10},  [M(LGDT)] = {6, 6},        [M(LIDT)] = {6, 6},
    [M(LTR)] = {10, 10},
};

/* Cycles until the result is there. The rest take 1. */
static const uint8_t x87_cycles[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {
    [M(FADD)] = 3,      [M(FADDP)] = 3,   [M(FSUB)] = 3,      [M(FSUBP)] = 3,   [M(FSUBR)] = 3,
    [M(FSUBRP)] = 3,    [M(FMUL)] = 3,    [M(FMULP)] = 3,     [M(FILD)] = 3,    [M(FDIV)] = 39,
    [M(FDIVP)] = 39,    [M(FDIVR)] = 39,  [M(FDIVRP)] = 39,   [M(FIDIV)] = 42,  [M(FIDIVR)] = 42,
    [M(FIADD)] = 6,     [M(FISUB)] = 6,   [M(FISUBR)] = 6,    [M(FIMUL)] = 6,   [M(FICOM)] = 4,
    [M(FICOMP)] = 4,    [M(FIST)] = 6,    [M(FISTP)] = 6,     [M(FLDZ)] = 2,    [M(FLD1)] = 2,
    [M(FLDPI)] = 5,     [M(FLDL2E)] = 5,  [M(FLDL2T)] = 5,    [M(FLDLG2)] = 5,  [M(FLDLN2)] = 5,
    [M(FNSTSW)] = 2,    [M(FLDCW)] = 8,   [M(FNSTCW)] = 2,    [M(FXAM)] = 21,   [M(FSQRT)] = 70,
    [M(FPREM)] = 40,    [M(FPREM1)] = 45, [M(FRNDINT)] = 15,  [M(FSCALE)] = 26, [M(FXTRACT)] = 13,
    [M(FSIN)] = 83,     [M(FCOS)] = 83,   [M(FSINCOS)] = 100, [M(F2XM1)] = 56,  [M(FYL2X)] = 103,
    [M(FYL2XP1)] = 105, [M(FPTAN)] = 134, [M(FPATAN)] = 123,  [M(FNINIT)] = 17, [M(FNCLEX)] = 9,
    [M(FNSAVE)] = 124,  [M(FRSTOR)] = 70, [M(FNSTENV)] = 48,  [M(FLDENV)] = 32, [M(FBLD)] = 53,
    [M(FBSTP)] = 151,   [M(FFREE)] = 2,
};

bool is_repeated(const struct instruction *instruction)
{
    return instruction->decoded.attributes &
           (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE);
}

static bool has_memory_operand(const struct instruction *instruction)
{
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++)
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            return true;
    return false;
}

static bool has_operand_of(const struct instruction *instruction, ZydisRegisterClass class)
{
    for (unsigned i = 0; i < instruction->decoded.operand_count_visible; i++)
        if (instruction->operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            ZydisRegisterGetClass(instruction->operands[i].reg.value) == class)
            return true;
    return false;
}

static bool adjusts_stack(const struct instruction *instruction)
{
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    return mnemonic == M(PUSH) || mnemonic == M(POP) || mnemonic == M(CALL) || mnemonic == M(RET);
}

unsigned pipeline_get_repeat_setup(const struct instruction *instruction)
{
    return instruction->loads && instruction->stores ? 11 : 8;
}

static unsigned get_string_cycles(const struct instruction *instruction)
{
    bool compares = instruction->decoded.attributes & ZYDIS_ATTRIB_ACCEPTS_REPE;
    if (is_repeated(instruction))
        return compares ? 4 : instruction->stores ? 1 : 3;
    return 1 + instruction->loads + 2 * instruction->stores + (compares ? 2 : 0);
}

static struct timing get_shift_timing(const struct instruction *instruction, unsigned simple)
{
    const ZydisDecodedOperand *count = &instruction->operands[1];
    bool rotates = instruction->decoded.meta.category == ZYDIS_CATEGORY_ROTATE;
    if (count->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return (struct timing){simple == 1 ? 4 : 5, UNPAIRED};
    return (struct timing){simple, rotates && count->imm.value.u != 1 ? UNPAIRED : IN_U};
}

static struct timing get_branch_timing(const struct instruction *instruction)
{
    if (instruction->decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
        return (struct timing){4, UNPAIRED};
    if (instruction->operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return (struct timing){1, IN_V};
    return (struct timing){2, UNPAIRED};
}

static struct timing get_integer_timing(const struct instruction *instruction)
{
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    bool memory = has_memory_operand(instruction);
    unsigned simple = 1 + instruction->loads + instruction->stores;
    const uint8_t listed = unpaired_cycles[decoded->mnemonic][memory];

    if (listed)
        return (struct timing){listed, UNPAIRED};
    if (has_operand_of(instruction, ZYDIS_REGCLASS_CONTROL))
        return (struct timing){16, UNPAIRED};
    if (has_operand_of(instruction, ZYDIS_REGCLASS_SEGMENT))
        return (struct timing){3, UNPAIRED};
    switch (decoded->mnemonic) {
    case M(XCHG):
        return (struct timing){memory ? parameters.xchg_cycles : 3, UNPAIRED};
    case M(RDTSC):
        return (struct timing){parameters.rdtsc_cycles, UNPAIRED};
    case M(IN):
    case M(OUT):
        return (struct timing){parameters.io_cycles, UNPAIRED};
    case M(MOV):
    case M(LEA):
    case M(NOP):
    case M(PAUSE):
        return (struct timing){1, IN_EITHER};
    case M(PUSH):
    case M(POP):
        return memory ? (struct timing){2, UNPAIRED} : (struct timing){1, IN_EITHER};
    case M(ADD):
    case M(SUB):
    case M(AND):
    case M(OR):
    case M(XOR):
    case M(CMP):
    case M(INC):
    case M(DEC):
        return (struct timing){simple, IN_EITHER};
    case M(TEST): /* with an immediate, only the accumulator's short form pairs */
        return (struct timing){simple, decoded->opcode >= 0xF6 ? UNPAIRED : IN_EITHER};
    case M(ADC):
    case M(SBB):
        return (struct timing){simple, IN_U};
    case M(MUL):
    case M(IMUL):
        return (struct timing){decoded->operand_width == 32 ? 9 : 11, UNPAIRED};
    case M(DIV):
        return (struct timing){9U + decoded->operand_width, UNPAIRED};
    case M(IDIV):
        return (struct timing){14U + decoded->operand_width, UNPAIRED};
    default:
        break;
    }
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_SHIFT:
    case ZYDIS_CATEGORY_ROTATE:
        return get_shift_timing(instruction, simple);
    case ZYDIS_CATEGORY_COND_BR:
    case ZYDIS_CATEGORY_UNCOND_BR:
    case ZYDIS_CATEGORY_CALL:
        return get_branch_timing(instruction);
    case ZYDIS_CATEGORY_STRINGOP:
        return (struct timing){get_string_cycles(instruction), UNPAIRED};
    case ZYDIS_CATEGORY_SETCC:
        return (struct timing){1U + memory, UNPAIRED};
    default:
        return (struct timing){2, UNPAIRED};
    }
}

/* Each prefix takes a cycle to decode, and so does the 0F escape, except in a conditional jump.
 * RDTSC's and the locked instructions' measured times include theirs. */
static unsigned get_decode_cycles(const ZydisDecodedInstruction *decoded)
{
    if (decoded->attributes & ZYDIS_ATTRIB_HAS_LOCK)
        return parameters.lock_cycles;
    bool escape = decoded->opcode_map != ZYDIS_OPCODE_MAP_DEFAULT &&
                  decoded->meta.category != ZYDIS_CATEGORY_COND_BR && decoded->mnemonic != M(RDTSC);
    return decoded->raw.prefix_count + (unsigned)escape;
}

static void open_slot(struct pipeline *pipeline, unsigned cycle, unsigned cycles)
{
    pipeline->issued = cycle;
    pipeline->next = cycle + cycles;
    pipeline->last_cycles = cycles;
    pipeline->written_before = pipeline->written;
    pipeline->written = 0;
    pipeline->v_pipe_free = pipeline->exchange_free = false;
}

enum { ESP = 1 << 4 };

/* PUSH, POP, CALL and RET forward the new ESP, so they hold up nothing through it. */
static uint8_t get_interlocking_writes(const struct instruction *instruction)
{
    return adjusts_stack(instruction) ? instruction->writes & (uint8_t)~ESP : instruction->writes;
}

static unsigned issue_integer(struct pipeline *pipeline, const struct instruction *instruction)
{
    const ZydisDecodedInstruction *decoded = &instruction->decoded;
    struct timing timing = get_integer_timing(instruction);
    unsigned prefixes = is_repeated(instruction) ? 0 : get_decode_cycles(decoded);
    if (decoded->raw.disp.size && decoded->raw.imm[0].size)
        timing.pairing = UNPAIRED;

    uint8_t used = instruction->reads | instruction->writes | instruction->addresses;
    bool stack_conflict = pipeline->last_adjusts_stack && used & ESP && !adjusts_stack(instruction);
    if (pipeline->v_pipe_free && timing.pairing & IN_V && !prefixes &&
        !(used & pipeline->written) && !stack_conflict) {
        unsigned first = pipeline->last_cycles;
        unsigned interlock = (instruction->addresses & pipeline->written_before) != 0;
        unsigned pair = first == 3 ? 2 + timing.cycles : MAX(first, timing.cycles);
        pipeline->next = pipeline->issued + interlock + pair;
        pipeline->v_pipe_free = false;
    } else {
        /* An instruction of several cycles hides the decoding of the next one's prefixes. */
        unsigned hidden =
            decoded->attributes & ZYDIS_ATTRIB_HAS_LOCK ? 0 : MAX(pipeline->last_cycles, 1) - 1;
        unsigned delay = prefixes - MIN(prefixes, hidden);
        unsigned interlock = (instruction->addresses & pipeline->written) != 0;
        open_slot(pipeline, pipeline->next + MAX(delay, interlock), timing.cycles);
        pipeline->v_pipe_free = timing.pairing & IN_U;
    }
    pipeline->written |= get_interlocking_writes(instruction);
    pipeline->last_adjusts_stack = adjusts_stack(instruction);
    return pipeline->issued;
}

static unsigned *find_x87_register(struct pipeline *pipeline, const ZydisDecodedOperand *operand)
{
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        ZydisRegisterGetClass(operand->reg.value) != ZYDIS_REGCLASS_X87)
        return NULL;
    return &pipeline->ready[(pipeline->top + operand->reg.value - ZYDIS_REGISTER_ST0) % 8];
}

/* FXCH only renames, and is free after most arithmetic. */
static unsigned issue_exchange(struct pipeline *pipeline, const struct instruction *instruction)
{
    unsigned *top = &pipeline->ready[pipeline->top % 8];
    unsigned *other = &pipeline->ready[(pipeline->top + instruction->decoded.raw.modrm.rm) % 8];
    unsigned ready = *top;
    *top = *other;
    *other = ready;
    if (!pipeline->exchange_free)
        open_slot(pipeline, pipeline->next, 1);
    pipeline->exchange_free = false;
    return pipeline->issued;
}

static bool starts_with(const struct instruction *instruction, const char *prefix)
{
    return g_str_has_prefix(ZydisMnemonicGetString(instruction->decoded.mnemonic), prefix);
}

/* How far the instruction moves the top of the stack, modulo 8. Intel's names tell. */
static unsigned count_x87_pops(const struct instruction *instruction)
{
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    const char *name = ZydisMnemonicGetString(mnemonic);
    if (mnemonic == M(FILD) ||
        (starts_with(instruction, "fld") && mnemonic != M(FLDCW) && mnemonic != M(FLDENV)))
        return 7;
    return (unsigned)g_str_has_suffix(name, "p") + (unsigned)g_str_has_suffix(name, "pp");
}

static unsigned issue_x87(struct pipeline *pipeline, const struct instruction *instruction)
{
    ZydisMnemonic mnemonic = instruction->decoded.mnemonic;
    bool stores = instruction->stores && (mnemonic == M(FST) || mnemonic == M(FSTP));
    bool multiplies = starts_with(instruction, "fmul");
    unsigned latency = stores ? 2 : MAX(x87_cycles[mnemonic], 1U);
    bool pipelined = latency == 3;
    bool overlaps = mnemonic == M(FSQRT) || starts_with(instruction, "fdiv");

    unsigned cycle = pipeline->next + ((instruction->addresses & pipeline->written) != 0);
    cycle = MAX(cycle, multiplies ? MAX(pipeline->fpu_free, pipeline->multiplier_free)
                                  : pipeline->fpu_free);
    if (mnemonic == M(FNSTSW))
        cycle = MAX(cycle, pipeline->status_ready);
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        const unsigned *ready = find_x87_register(pipeline, &instruction->operands[i]);
        /* A store needs its value a cycle early. */
        if (ready && *ready && instruction->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_READ)
            cycle = MAX(cycle, *ready + stores);
    }

    open_slot(pipeline, cycle, pipelined || overlaps ? 1 : latency);
    pipeline->exchange_free = latency == 1 || pipelined || overlaps;
    pipeline->written = instruction->writes;
    pipeline->status_ready = mnemonic == M(FNSTSW) ? 0 : cycle + STATUS_CYCLES;
    if (multiplies)
        pipeline->multiplier_free = cycle + 2;
    if (overlaps)
        pipeline->fpu_free = cycle + latency - FPU_OVERLAP;

    unsigned pops = count_x87_pops(instruction);
    if (pops == 7)
        pipeline->top += pops;
    for (unsigned i = 0; i < instruction->decoded.operand_count; i++) {
        unsigned *ready = find_x87_register(pipeline, &instruction->operands[i]);
        if (ready && instruction->operands[i].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
            *ready = cycle + latency;
    }
    if (pops != 7)
        pipeline->top += pops;
    return cycle;
}

unsigned pipeline_issue(struct pipeline *pipeline, const struct instruction *instruction)
{
    if (instruction->decoded.mnemonic == M(INVALID)) { /* CL1INVMB */
        open_slot(pipeline, pipeline->next, 1);
        return pipeline->issued;
    }
    if (instruction->decoded.mnemonic == M(FXCH))
        return issue_exchange(pipeline, instruction);
    return instruction->decoded.meta.isa_set == ZYDIS_ISA_SET_X87
               ? issue_x87(pipeline, instruction)
               : issue_integer(pipeline, instruction);
}

unsigned pipeline_finish(const struct pipeline *pipeline)
{
    return MAX(pipeline->next, pipeline->fpu_free);
}
