/* Writing successive MPB lines as fast as the bus takes them.
 *
 * Each store holds the bus for 3 cycles whatever its width, and a line leaves with its last store.
 * So four 8-byte stores, which only the x87 has, save 12 cycles a line. Testing and loading a line
 * overlap the write of the line before. */
#ifndef ARCH_SCC_MPB_X87_H
#define ARCH_SCC_MPB_X87_H

#include "arch/scc/mpb.h"

/* Where a line's last word of data is joined to its flag. */
extern uint32_t creek_last_pair[2];

/* As doubles, the x87 moves any normal number or zero unchanged and at full speed, but quiets
 * signalling NaNs and is slow on denormals. Two are tested at a time, so that instructions pair. */
static inline bool creek_are_normal_or_zero(const creek_unaligned_word *one,
                                            const creek_unaligned_word *other)
{
    enum { EXPONENT_STEP = 0x00100000, EXPONENT_BUT_LOWEST = 0x7FE00000 };
    uint32_t first = ((const volatile creek_unaligned_word *)one)[1];
    uint32_t second = ((const volatile creek_unaligned_word *)other)[1];
    first += EXPONENT_STEP;
    second += EXPONENT_STEP;
    CREEK_FORCE_EVALUATE(first);
    CREEK_FORCE_EVALUATE(second);
    return (__builtin_expect((first & EXPONENT_BUT_LOWEST) != 0, 1) || (one[0] | one[1]) == 0) &&
           (__builtin_expect((second & EXPONENT_BUT_LOWEST) != 0, 1) || (other[0] | other[1]) == 0);
}

/* Writes 6 `words` and `last_pair` to `line`, and prefetches `next` between loading and storing. */
__attribute__((always_inline)) static inline void
creek_put_line_x87(struct creek_line *line, const creek_unaligned_word *words,
                   const creek_unaligned_word *last_pair, const void *next)
{
    /* Shared memory may be uncached or changing, so it is read once, and not prefetched. */
    bool is_private = (uintptr_t)words < CREEK_SHM_BASE;
    if (is_private && creek_is_x87_load_exact() && creek_are_normal_or_zero(words, words + 2) &&
        creek_are_normal_or_zero(words + 4, last_pair))
        CREEK_MOVE_BY_X87("fldl", "fstpl", line, words, last_pair, next);
    else
        creek_move_line_through_x87(line, words, last_pair, is_private ? next : creek_last_pair);
}

__attribute__((always_inline)) static inline void
creek_put_full_line(struct creek_line *line, const char *data, const char *next)
{
    const creek_unaligned_word *words = (const creek_unaligned_word *)data;
    creek_put_line_x87(line, words, words + 6, next);
}

/* Writes 28 bytes of `data`, and `flag`. */
__attribute__((always_inline)) static inline void
creek_put_flagged_line(struct creek_line *line, const char *data, uint32_t flag, const char *next)
{
    const creek_unaligned_word *words = (const creek_unaligned_word *)data;
    creek_last_pair[0] = words[6];
    creek_last_pair[1] = flag;
    creek_put_line_x87(line, words, creek_last_pair, next);
}

#endif
