/* A stream's chunks: 4 or 16 lines that hold data and then a sequence flag. Writes complete in
 * order, so a reader that sees the flag may read the rest. A chunk's body, all but the flag's line,
 * may lie in the receiver's pool instead of the sender's. */
#ifndef RCCE_TRANSPORT_CHUNK_H
#define RCCE_TRANSPORT_CHUNK_H

#include "arch/scc/mpb_x87.h"

/* Added to the flag of a chunk whose body, or just its first two lines, is at the receiver. */
#define CREEK_MARK_REMOTE      0x80000000u
#define CREEK_MARK_HALF_REMOTE 0x40000000u

#define CREEK_SMALL_CHUNK_LINES 4u
#define CREEK_LARGE_CHUNK_LINES 16u

/* Adjacent chunks with successive flags, and their data in private memory. */
struct creek_chunks {
    char *data;
    struct creek_line *chunk;
    uint32_t flag;
    uint32_t lines; /* in each */
};

/* One end's position in a stream. Everything counts from after the stream's tail. */
struct creek_stream_cursor {
    struct creek_chunks next;
    uint32_t chunk_count;  /* still to be moved */
    uint32_t credit_count; /* still to be sent */
    uint16_t tail_bytes;
    uint8_t ring_chunks, chunks_per_credit;
    uint8_t until_wrap, until_credit; /* chunks */
    bool is_bypassing;                /* the receiver stores past its caches */
    bool is_packed;                   /* see creek_packing_buffer */
};

static inline size_t creek_get_chunk_bytes(uint32_t lines)
{
    return lines * CREEK_LINE_BYTES - sizeof(uint32_t);
}

static inline volatile uint32_t *creek_locate_chunk_flag(struct creek_line *chunk, uint32_t lines)
{
    return &chunk[lines - 1].word[CREEK_LAST_WORD];
}

/* Writes `count` chunks. Unless `remote_offset` is 0, about half of the lines go that many lines
 * further on. The source has `remaining` chunks from these on, and then at least a byte. */
CREEK_IN_REGISTERS void creek_put_chunks(const struct creek_chunks *chunks, uint32_t count,
                                         uint32_t remaining, ptrdiff_t remote_offset);

/* Each of these reads up to `count` chunks, polling each at most `poll_count` times, and returns
 * how many it read. The caller has prefetched the first byte of data, or copied the chunk before.
 */
CREEK_IN_REGISTERS uint32_t creek_get_small_chunks(const struct creek_chunks *chunks,
                                                   uint32_t count, uint32_t poll_count,
                                                   ptrdiff_t remote_offset);
/* Also prefetches some of the `later_bytes` of the destination that follow these chunks. */
CREEK_IN_REGISTERS uint32_t creek_get_large_chunks(const struct creek_chunks *chunks,
                                                   uint32_t count, uint32_t poll_count,
                                                   ptrdiff_t remote_offset, size_t later_bytes);
/* For a destination that is not to be cached. */
CREEK_IN_REGISTERS uint32_t creek_get_chunks_uncached(const struct creek_chunks *chunks,
                                                      uint32_t count, uint32_t poll_count,
                                                      ptrdiff_t remote_offset);

#endif
