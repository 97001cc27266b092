/* The instructions that move and fill memory in bulk. */
#ifndef ARCH_P54C_STRINGS_H
#define ARCH_P54C_STRINGS_H

#include <stddef.h>
#include <stdint.h>

/* Upwards, a word each cycle once the dozen cycles of set-up are paid. */
static inline void creek_move_words(void *to, const void *from, size_t words)
{
    __asm__ volatile("rep movsl" : "+D"(to), "+S"(from), "+c"(words)::"memory");
}

/* The pointers are to the highest words. */
static inline void creek_move_words_downwards(void *to, const void *from, size_t words)
{
    __asm__ volatile("std; rep movsl; cld" : "+D"(to), "+S"(from), "+c"(words)::"memory");
}

static inline void creek_fill_words(void *to, uint32_t word, size_t words)
{
    __asm__ volatile("rep stosl" : "+D"(to), "+c"(words) : "a"(word) : "memory");
}

/* Only the x87 moves 8 bytes in one access, and as an integer they pass through it unchanged.
 * QEMU 7.2 rounds them to the precision in the control word, so select extended precision first. */
static inline void creek_move_eight_bytes(void *to, const void *from)
{
    __asm__ volatile("fildq (%1); fistpq (%0)" ::"r"(to), "r"(from) : "memory", "st(7)");
}

#endif
