/* A member's data in a collective: a block for each rank, contiguous or not. */
#ifndef RCCE_COLL_BUFFER_H
#define RCCE_COLL_BUFFER_H

#include "arch/scc/mpb.h"

#include <sys/param.h>

struct creek_span {
    char *address;
    size_t bytes; /* when packed */
};

/* Accesses non-contiguous blocks. `copy` moves `bytes` from packed position `start` of `block` to
 * `packed` if `is_packing`, and in the other direction otherwise. */
struct creek_packer {
    void (*copy)(const struct creek_packer *packer, struct creek_span block, size_t start,
                 void *packed, size_t bytes, bool is_packing);
    const void *context;
};

/* The algorithms for short data take only contiguous blocks that lie side by side. So a buffer
 * without spans may have a packer only if its blocks come to more than CREEK_MPB_BYTES. */
struct creek_buffer {
    struct creek_span first;  /* rank 0's block */
    ptrdiff_t stride;         /* to the next rank's; 0 if all ranks have one block */
    struct creek_span *spans; /* by rank, or NULL; with them `first` has the longest length */
    const struct creek_packer *packer; /* NULL if the blocks are contiguous and side by side */
};

static inline struct creek_buffer creek_make_buffer(const void *address, size_t bytes,
                                                    size_t stride)
{
    return (struct creek_buffer){{(char *)address, bytes}, (ptrdiff_t)stride, NULL, NULL};
}

static inline struct creek_span creek_get_block(const struct creek_buffer *buffer, int rank)
{
    if (buffer->spans != NULL)
        return buffer->spans[rank];
    return (struct creek_span){buffer->first.address + rank * buffer->stride, buffer->first.bytes};
}

/* How many of `bytes` fall in the piece of `piece_bytes` that begins at `start`. */
static inline size_t creek_clamp_piece(size_t bytes, size_t start, size_t piece_bytes)
{
    return start < bytes ? MIN(bytes - start, piece_bytes) : 0;
}

/* Brings the `bytes`, not 0, of an uninitialised `array` into the cache ahead of stores. */
static inline void creek_prefetch_array(void *array, size_t bytes)
{
    __asm__("" : "+r"(array)); /* hides from the compiler that the array is read */
    creek_prefetch_range(array, bytes);
}

/* Brings `bytes`, at most a line, at `data` into the cache ahead of stores. */
static inline void creek_prefetch_short(const char *data, size_t bytes)
{
    if (bytes != 0) {
        creek_prefetch(data);
        creek_prefetch(data + bytes - 1);
    }
}

/* creek_mpb_get, without a call if `bytes` is less than a line. One double is the common case. */
__attribute__((always_inline)) static inline void creek_copy_bytes(char *to, const void *from,
                                                                   size_t bytes)
{
    if (bytes == sizeof(double)) {
        creek_prefetch_word(to);
        creek_move_pair((creek_unaligned_word *)to, from);
    } else if (bytes >= CREEK_LINE_BYTES) {
        creek_mpb_get(to, from, bytes);
    } else {
        creek_prefetch_short(to, bytes);
        creek_read_partial(to, from, bytes);
    }
}

#endif
