/* Runs random sequences of every x87 instruction that a P54C has, on random states and operands,
 * and prints a hash of each sequence's results. x87_test.sh also builds it for the host and
 * compares. The encodings mean the same in 32-bit and 64-bit mode. The last argument is the seed.
 */
#include "tests/check.h"

#include <stddef.h>
#include <string.h>
#ifdef __x86_64__
#include <sys/mman.h>
#endif

enum { STATES_PER_SEQUENCE = 24, MAX_SEQUENCE_BYTES = 32, MAX_SEQUENCES = 1024, RET = 0xC3 };

/* The layout of FNSAVE. FNSTENV stores the part before `stack`. */
struct state {
    uint32_t control, status, tags, pointers[4];
    uint8_t stack[8][10];
};

static struct memory {
    uint8_t operands[4][10];
    struct state loaded, stored;
} memory;

/* For each opcode from D8 to DF, a bit for each valid ModRM byte from C0 to FF. */
static const uint64_t register_forms[8] = {
    UINT64_MAX, 0xFFFF7F33FF01FFFF, 0x0000020000000000, 0x0000001F00000000,
    UINT64_MAX, 0x0000FFFFFFFFFFFF, 0xFFFFFFFF02FFFFFF, 0x00000001FFFFFFFF,
};
/* For each opcode, a bit for each valid ModRM.reg with a memory operand. */
static const uint8_t memory_forms[8] = {0xFF, 0xFD, 0xFF, 0xAD, 0xFF, 0xDD, 0xFF, 0xFD};

/* An encoding is an opcode's index above a ModRM byte: register forms from C0, memory forms
 * below 8. */
static bool is_valid(unsigned encoding)
{
    unsigned modrm = encoding % 256;
    if (modrm < 8)
        return memory_forms[encoding / 256] >> modrm & 1;
    return modrm >= 0xC0 && register_forms[encoding / 256] >> modrm % 64 & 1;
}

static uint32_t random_state;

static uint32_t get_random(uint32_t bound)
{
    return check_random(&random_state) % bound;
}

static uint8_t *emit_instruction(uint8_t *code, unsigned encoding)
{
    unsigned opcode = 0xD8 + encoding / 256;
    unsigned modrm = encoding % 256;
    *code++ = (uint8_t)opcode;
    if (modrm >= 0xC0) {
        *code++ = (uint8_t)modrm;
        return code;
    }
    bool is_state_opcode = opcode == 0xD9 || opcode == 0xDD;
    uint32_t offset = 10 * get_random(4);
    if (is_state_opcode && (modrm == 4 || modrm == 5))
        offset = offsetof(struct memory, loaded);
    else if (is_state_opcode && modrm == 6)
        offset = offsetof(struct memory, stored);

    /* EDI points to `memory` and ESI is 2. */
    if (get_random(2)) {
        *code++ = (uint8_t)(0x87 | modrm << 3);
    } else {
        uint32_t scale_bits = get_random(4);
        *code++ = (uint8_t)(0x84 | modrm << 3);
        *code++ = (uint8_t)(scale_bits << 6 | 0x37);
        offset -= 2U << scale_bits;
    }
    memcpy(code, &offset, sizeof offset);
    return code + sizeof offset;
}

/* Mostly numbers near 1, and also zeros, denormals, infinities, NaNs and unsupported formats. */
static void randomise_number(uint8_t number[10])
{
    static const uint16_t exponents[] = {0, 1, 0x3BCD, 0x3FBF, 0x403E, 0x43FE, 0x7FFE, 0x7FFF};
    uint64_t significand = check_random(&random_state);
    significand = significand << 32 | check_random(&random_state);
    if (get_random(4) == 0)
        significand = significand << 1 << get_random(64);
    uint32_t exponent = get_random(4) ? 0x3FF7 + get_random(24) : exponents[get_random(8)];
    if (exponent && get_random(32))
        significand |= UINT64_C(1) << 63;
    exponent |= get_random(2) << 15;
    memcpy(number, &significand, 8);
    memcpy(number + 8, &exponent, 2);
}

static void randomise_state(struct state *state)
{
    static const uint32_t precisions[] = {0x000, 0x200, 0x300, 0x300};
    uint32_t top = get_random(8);
    *state = (struct state){.control = 0x7F | precisions[get_random(4)]};
    state->control |= get_random(4) << 10;
    state->status = top << 11 | (check_random(&random_state) & 0x4700);
    for (uint32_t i = 0; i < 8; i++) {
        randomise_number(state->stack[i]);
        if (get_random(16) < (i == 7 ? 14U : 1U))
            state->tags |= 3U << (top + i) % 8 * 2;
    }
}

static uint32_t add_to_hash(uint32_t hash, const void *data, size_t word_count)
{
    for (size_t i = 0; i < word_count; i++) {
        uint32_t word = 0;
        memcpy(&word, (const uint8_t *)data + 4 * i, sizeof word);
        hash = (hash << 5 | hash >> 27) * 16777619U ^ word;
    }
    return hash;
}

static uint32_t run_sequence(const uint8_t *code, uint32_t hash)
{
    static struct state state;
    uint32_t eax = 0x12345678;
    randomise_state(&state);
    memory.loaded = state;
    memory.loaded.control ^= 0xC00;
    for (size_t i = 0; i < COUNT_OF(memory.operands); i++)
        randomise_number(memory.operands[i]);
    __asm__ volatile("frstor %1; call *%2; fnsave %1"
                     : "+a"(eax), "+m"(state)
                     : "r"(code), "D"(&memory), "S"((size_t)2)
                     : "memory");
    memset(state.pointers, 0, sizeof state.pointers);
    memset(memory.stored.pointers, 0, sizeof memory.stored.pointers);
    return add_to_hash(add_to_hash(hash ^ eax, &state, sizeof state / 4), &memory,
                       sizeof memory / 4);
}

int main(int argc, char **argv)
{
    alignas(4096) static uint8_t sequences[MAX_SEQUENCES][MAX_SEQUENCE_BYTES];
    static unsigned encodings[MAX_SEQUENCES / 2];
#ifdef __x86_64__
    CHECK(mprotect(sequences, sizeof sequences, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
#endif
    random_state = (uint32_t)strtoul(argv[argc - 1], NULL, 10);
    CHECK(random_state != 0);
    unsigned encoding_count = 0;
    for (unsigned encoding = 0; encoding < 8 * 256; encoding++)
        if (is_valid(encoding))
            encodings[encoding_count++] = encoding;

    /* Each encoding runs alone, and then followed by three random ones. */
    for (unsigned i = 0; i < 2 * encoding_count; i++) {
        uint8_t *end = emit_instruction(sequences[i], encodings[i / 2]);
        for (unsigned count = 0; count < i % 2 * 3; count++)
            end = emit_instruction(end, encodings[get_random(encoding_count)]);
        *end = RET;
    }
    for (unsigned i = 0; i < 2 * encoding_count; i++) {
        uint32_t hash = 0;
        for (int count = 0; count < STATES_PER_SEQUENCE; count++)
            hash = run_sequence(sequences[i], hash);
        printf("%02x %02x %u: %08x\n", sequences[i][0], sequences[i][1], i % 2, (unsigned)hash);
    }
    return 0;
}
