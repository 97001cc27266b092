/* The stream protocol; see stream_send.c. */
#ifndef RCCE_TRANSPORT_STREAM_H
#define RCCE_TRANSPORT_STREAM_H

#include "rcce/transport/ring.h"

#include <sys/param.h>

/* The words of a stream's mailbox. */
enum { CREEK_LENGTH_WORD, CREEK_FIRST_FLAG_WORD };

/* Divides the `length` bytes that pass through `ring` into a tail, whose flag is `flag`, and full
 * chunks. Sets `cursor` at the first of those, for `data`. */
static inline void creek_open_cursor(struct creek_stream_cursor *cursor, char *data, size_t length,
                                     uint32_t descriptor, struct creek_line *ring, uint32_t flag)
{
    uint32_t lines =
        descriptor & CREEK_LARGE_CHUNKS ? CREEK_LARGE_CHUNK_LINES : CREEK_SMALL_CHUNK_LINES;
    uint32_t ring_chunks =
        creek_count_ring_units(descriptor) * CREEK_UNIT_LINES >> __builtin_ctz(lines);
    /* A division by a constant is 30 cycles faster. */
    uint32_t count = descriptor & CREEK_LARGE_CHUNKS
                         ? (length - 1) / creek_get_chunk_bytes(CREEK_LARGE_CHUNK_LINES)
                         : (length - 1) / creek_get_chunk_bytes(CREEK_SMALL_CHUNK_LINES);
    uint32_t batch = (ring_chunks + 1) / 2;
    cursor->next = (struct creek_chunks){data, ring + lines, flag + 1, lines};
    cursor->chunk_count = count;
    cursor->credit_count = count < ring_chunks ? 0 : (count - ring_chunks) / batch + 1;
    cursor->tail_bytes = (uint16_t)(length - count * creek_get_chunk_bytes(lines));
    cursor->ring_chunks = (uint8_t)ring_chunks;
    cursor->chunks_per_credit = (uint8_t)batch;
    cursor->until_wrap = (uint8_t)(ring_chunks - 1);
    cursor->until_credit = (uint8_t)(batch - 1);
}

/* The tail is never remote, and omits the first lines of its chunk that it does not need. */
static inline struct creek_line *creek_locate_tail(const struct creek_stream_cursor *cursor)
{
    return cursor->next.chunk - 1 - (cursor->tail_bytes + sizeof(uint32_t) - 1) / CREEK_LINE_BYTES;
}

/* How many chunks precede the stream's end, the ring's end and, if it matters, the next credit. */
static inline uint32_t creek_get_run_length(const struct creek_stream_cursor *cursor,
                                            bool stops_at_credit)
{
    uint32_t count = MIN(cursor->until_wrap, cursor->chunk_count);
    return stops_at_credit ? MIN(count, cursor->until_credit) : count;
}

static inline void creek_advance_cursor(struct creek_stream_cursor *cursor, uint32_t chunk_count)
{
    cursor->next.data += chunk_count * creek_get_chunk_bytes(cursor->next.lines);
    cursor->next.chunk += chunk_count * cursor->next.lines;
    cursor->next.flag += chunk_count;
    cursor->chunk_count -= chunk_count;
    cursor->until_credit = (uint8_t)(cursor->until_credit - chunk_count);
    cursor->until_wrap = (uint8_t)(cursor->until_wrap - chunk_count);
    if (cursor->until_wrap == 0) {
        cursor->until_wrap = cursor->ring_chunks;
        cursor->next.chunk -= cursor->ring_chunks * cursor->next.lines;
    }
}

/* From a line of the sender's pool to that line of the receiver's. */
static inline ptrdiff_t creek_get_remote_offset(int sender, int receiver)
{
    return creek_layout.mpb_base[receiver] - creek_layout.mpb_base[sender];
}

/* Unless no ring is free, writes the mailbox, rings the doorbell if need be, and writes one pass of
 * the ring. */
CREEK_IN_REGISTERS enum creek_status creek_begin_stream(struct creek_endpoint *endpoint,
                                                        const char *data, size_t length,
                                                        const struct creek_envelope *envelope,
                                                        uint32_t flags);

/* Writes as far as the credits allow, and returns whether that was the end. Unless the stream is
 * the core's only work (`is_exclusive`), this and creek_read_stream yield after about one pass. */
CREEK_IN_REGISTERS bool creek_write_stream(struct creek_endpoint *endpoint, bool is_exclusive);

/* Begins to receive the stream that has arrived, and returns whether that consumed it, as it does
 * for one pass. `may_grant` says that this core needs its pool for nothing else meanwhile. */
CREEK_IN_REGISTERS bool creek_begin_chunks(struct creek_endpoint *endpoint, char *data,
                                           bool may_grant);

/* Reads until the sender pauses, and returns whether that was the stream's end. The stream is then
 * consumed, unless it goes to a bounce buffer. */
CREEK_IN_REGISTERS bool creek_read_stream(struct creek_endpoint *endpoint, bool is_exclusive);

/* bulk.c. Returns false, with nothing written, if too little of the pool is free. */
CREEK_IN_REGISTERS bool creek_try_bulk_send(struct creek_endpoint *endpoint, const char *data,
                                            size_t length, const struct creek_envelope *envelope,
                                            uint32_t mode);
/* Copies the bulk packet that has arrived, without consuming it. */
CREEK_IN_REGISTERS void creek_read_bulk(const struct creek_endpoint *endpoint, char *data);

/* Whether the packet that has arrived is a stream, and no bulk packet. */
static inline bool creek_has_chunks(const struct creek_endpoint *endpoint)
{
    return creek_get_protocol(endpoint) == CREEK_PROTOCOL_STREAM &&
           (endpoint->last_header >> CREEK_LENGTH_SHIFT & CREEK_NO_CHUNKS) == 0;
}

/* A message that is not contiguous passes through this buffer, by a packet or a run of chunks at a
 * time. No ring or packet is longer, and it holds nothing between calls. The protocols are given
 * the buffer as the message's address, so a stream's positions count from there. */
extern char creek_packing_buffer[CREEK_MPB_BYTES + CREEK_LINE_BYTES];

/* Has the first operation of `queue` copy the `length` bytes at `position` to or from the start of
 * the buffer, and returns that. */
char *creek_copy_piece(const struct creek_queue *queue, const char *position, size_t length);

/* bounce.c. Moves what has been buffered to `data`, where the rest of the stream then goes. */
void creek_drain_bounce_buffer(struct creek_endpoint *endpoint, char *data) __attribute__((cold));

/* creek_begin_chunks, for a stream that a probe may have begun. */
static inline bool creek_accept_stream(struct creek_endpoint *endpoint, char *data, bool may_grant)
{
    if (!endpoint->is_buffered)
        return creek_begin_chunks(endpoint, data, may_grant);
    creek_drain_bounce_buffer(endpoint, data);
    return false;
}

#endif
