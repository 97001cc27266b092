#ifndef RCCE_MPI_COPY_H
#define RCCE_MPI_COPY_H

#include "arch/scc/mpb.h"

#include <string.h>

/* Below this size, a block is copied faster by a loop of words than by a call of memcpy. */
#define MIN_MEMCPY_SIZE 64u

/* Copies `size` bytes, which is not 0, after caching the lines of `to`. */
__attribute__((always_inline)) static inline void copy_contiguous(char *to, const char *from,
                                                                  size_t size)
{
    if (size >= MIN_MEMCPY_SIZE) {
        memcpy(to, from, size);
        return;
    }
    creek_prefetch(to);
    creek_prefetch(to + size / 2);
    creek_prefetch(to + size - 1);
    for (; size >= sizeof(uint64_t);
         size -= sizeof(uint64_t), to += sizeof(uint64_t), from += sizeof(uint64_t))
        creek_move_pair((void *)to, (const void *)from);
    if (size >= sizeof(uint32_t))
        __builtin_memcpy(to, from, sizeof(uint32_t));
    for (size_t i = size & sizeof(uint32_t); i < size; i++)
        ((volatile char *)to)[i] = from[i];
}

#endif
