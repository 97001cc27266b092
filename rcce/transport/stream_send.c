/* The stream protocol: packets of any length, through a ring that the sender owns (ring.c). The
 * ring is made of chunks (chunk.h): small ones, or large ones for a long stream.
 *
 *   1. The sender writes the mailbox: the ring descriptor, the length and the first sequence flag.
 *   2. It writes chunk after chunk, each with the next flag. The receiver polls a chunk's flag, and
 *      then copies the chunk. The first chunk is the tail, the last bytes that fill no chunk: only
 *      then does the receiver have time for it.
 *   3. If the stream is longer than the ring, the receiver sends a credit after each half of it by
 *      raising `ack`, and the sender reuses that half. When it has had all its credits, it raises
 *      `sequence` to match.
 *   4. The receiver raises `ack` once more after the last chunk. A synchronous sender waits for
 *      that, or just for the RTR if the stream fitted into one pass.
 *
 * Once a far sender has seen a buffer grant (reservation.h), it writes half or all of most chunks'
 * bodies to the corresponding lines of the receiver's pool, and marks their flags. */
#include "rcce/transport/stream.h"

#include "rcce/transport/flagged.h"

/* Returns the `length` bytes of the stream at `position`. */
static inline char *get_source(const struct creek_endpoint *endpoint, char *position, size_t length)
{
    return __builtin_expect(endpoint->sending.is_packed, 0)
               ? creek_copy_piece(&endpoint->sends, position, length)
               : position;
}

static inline void put_tail(struct creek_line *line, const char *data, size_t length, uint32_t flag)
{
    for (; length >= CREEK_LINE_BYTES; length -= CREEK_LINE_BYTES, data += CREEK_LINE_BYTES)
        creek_move_line(line++->word, (const creek_unaligned_word *)data);
    const creek_unaligned_word *remainder = creek_pad_to_line(data, length);
    if (__builtin_expect(length > CREEK_LINE_PAYLOAD, 0))
        creek_mpb_put(line++, remainder, CREEK_LINE_BYTES);
    creek_write_line(line, remainder, flag);
}

/* Writes the next `count` chunks. */
static inline void put_run(struct creek_endpoint *endpoint, uint32_t count)
{
    struct creek_chunks run = endpoint->sending.next;
    if (endpoint->sending.is_packed)
        run.data = get_source(endpoint, run.data, count * creek_get_chunk_bytes(run.lines));
    bool has_grant = (endpoint->acked & CREEK_ACK_GRANT) != 0 && endpoint->may_use_grant;
    creek_put_chunks(&run, count, endpoint->sending.chunk_count,
                     has_grant ? creek_get_remote_offset(creek_my_ue, endpoint->ue) : 0);
    creek_advance_cursor(&endpoint->sending, count);
}

CREEK_IN_REGISTERS enum creek_status creek_begin_stream(struct creek_endpoint *endpoint,
                                                        const char *data, size_t length,
                                                        const struct creek_envelope *envelope,
                                                        uint32_t flags)
{
    /* A blocking send takes the whole pool, so it waits for the receiver to free that. A short
     * eager one, which only lacks flagged lines, must not wait. */
    uint32_t mode = flags & (CREEK_SYNCHRONOUS | CREEK_BLOCKING);
    if (mode == CREEK_BLOCKING && length <= creek_get_flagged_limit(endpoint->inline_bytes))
        mode = 0;
    uint32_t descriptor = creek_find_ring(endpoint, length, mode & CREEK_BLOCKING);
    if (descriptor == CREEK_NO_RING)
        return CREEK_NO_RESOURCE;
    struct creek_stream_cursor *cursor = &endpoint->sending;
    cursor->is_packed = data == creek_packing_buffer;
    endpoint->outbox->word[CREEK_LENGTH_WORD] = length;
    creek_write_mailbox(endpoint, CREEK_FIRST_FLAG_WORD,
                        creek_pad_to_line(&creek_ring_state.next_flag, sizeof(uint32_t)), envelope,
                        CREEK_PROTOCOL_STREAM | mode | descriptor << CREEK_LENGTH_SHIFT);

    /* A receiver that sent an RTR last time will hardly need the doorbell. */
    bool has_rung = !endpoint->peer_sends_rtr;
    if (has_rung)
        creek_ring_doorbell(endpoint);
    char *end = (char *)data + length;
    creek_open_cursor(cursor, (char *)data, length, descriptor,
                      creek_locate_ring(descriptor, endpoint->channel, creek_my_ue, endpoint->ue),
                      creek_ring_state.next_flag);
    uint32_t flag_count = cursor->chunk_count + 1;
    endpoint->may_use_grant = endpoint->is_far && creek_is_in_pool(descriptor);
    if (endpoint->peer_grants)
        creek_poll_header(endpoint);
    put_tail(creek_locate_tail(cursor),
             get_source(endpoint, end - cursor->tail_bytes, cursor->tail_bytes), cursor->tail_bytes,
             creek_ring_state.next_flag);
    /* A far receiver that has only just come sends its grant by the end of the first full chunk. */
    if (endpoint->may_use_grant && (endpoint->acked & CREEK_ACK_GRANT) == 0 &&
        creek_get_run_length(cursor, false) > 1) {
        put_run(endpoint, 1);
        creek_poll_header(endpoint);
    }
    put_run(endpoint, creek_get_run_length(cursor, false));

    CREEK_RECORD_MESSAGE(CREEK_TRACE_SENT, endpoint->channel, endpoint->ue, length);
    creek_advance_ring_flag(flag_count);
    cursor->until_credit = 0;
    bool is_written = cursor->chunk_count == 0;
    if (creek_is_in_pool(descriptor))
        creek_reserve_units(
            endpoint,
            creek_make_unit_mask(descriptor & CREEK_UNIT_MASK, creek_count_ring_units(descriptor)),
            cursor->credit_count);
    if (!has_rung && !creek_poll_ack(endpoint, creek_get_rtr_ack(endpoint), CREEK_POLLS_FOR_RTR))
        creek_ring_doorbell(endpoint);
    endpoint->peer_grants = false;
    creek_update_peer_hints(endpoint);
    endpoint->is_bidirectional = mode == 0 && creek_has_packet(endpoint);

    /* A receiver that has sent credits may yet leave the rest for later, and hold the pool. */
    bool needs_ack = !is_written || (flags & CREEK_CONFIRMABLE) == CREEK_CONFIRMABLE;
    if (!needs_ack && (mode == 0 || creek_has_acked(endpoint, creek_get_rtr_ack(endpoint))))
        return CREEK_OK;
    enum creek_send_end send_end = needs_ack ? CREEK_END_AT_ACK : CREEK_END_AT_RTR;
    return creek_leave_in_progress(endpoint, is_written ? CREEK_WRITTEN : CREEK_STREAMING,
                                   mode == 0 ? CREEK_END_AT_WRITE : send_end);
}

static bool take_credit(struct creek_endpoint *endpoint, bool is_exclusive)
{
    struct creek_stream_cursor *cursor = &endpoint->sending;
    if (!creek_poll_ack(endpoint, endpoint->sent, is_exclusive))
        return false;
    endpoint->sent += CREEK_PACKET_STEP;
    cursor->until_credit = cursor->chunks_per_credit;
    if (--cursor->credit_count == 0)
        creek_signal_byte((volatile uint8_t *)endpoint->outbox + CREEK_SEQUENCE_BYTE,
                          (uint8_t)endpoint->sent);
    return true;
}

CREEK_IN_REGISTERS bool creek_write_stream(struct creek_endpoint *endpoint, bool is_exclusive)
{
    struct creek_stream_cursor *cursor = &endpoint->sending;
    while (cursor->chunk_count != 0) {
        if (cursor->until_credit == 0 && !take_credit(endpoint, is_exclusive))
            return false;
        creek_core.activity++;
        put_run(endpoint, creek_get_run_length(cursor, true));
    }
    endpoint->send_state = CREEK_WRITTEN;
    return true;
}
