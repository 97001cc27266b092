/* Stores to the MPB that need not be whole lines. */
#ifndef RCCE_API_MPB_STORES_H
#define RCCE_API_MPB_STORES_H

#include "rcce/core/layout.h"

static inline volatile uint32_t *creek_get_dummy_word(void)
{
    return &creek_get_mpb(creek_my_core)[CREEK_ROW_LINE].word[CREEK_DUMMY_WORD];
}

/* Pushes a partly written line out of the write-combine buffer, where an uncached flag would
 * overtake it. The dummy word replaces it there, so a second push costs nothing. */
static inline void creek_push_partial_line(void)
{
    __atomic_signal_fence(__ATOMIC_RELEASE);
    *creek_get_dummy_word() = 0;
}

void creek_store_unaligned(volatile void *to, const volatile void *from, size_t bytes);

/* Copies exactly `bytes` to a target that may be anywhere, at any alignment. None of them stays in
 * the write-combine buffer. */
static inline void creek_copy_anywhere(volatile void *to, const volatile void *from, size_t bytes)
{
    bool is_private = __builtin_expect((uintptr_t)to < CREEK_SHM_BASE, 1);
    if (is_private && __builtin_expect(bytes % CREEK_LINE_BYTES == 0, 1))
        creek_get_lines((void *)to, from, bytes);
    else if (is_private)
        creek_mpb_get((void *)to, from, bytes);
    else if (__builtin_expect(((uintptr_t)to | bytes) % CREEK_LINE_BYTES == 0, 1))
        creek_put_lines(to, from, bytes);
    else
        creek_store_unaligned(to, from, bytes);
}

#endif
