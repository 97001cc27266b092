/* The receiver's side of the protocol in stream_send.c. */
#include "rcce/transport/stream.h"

#include "arch/address_space.h"

/* Consumes the stream, except for sending the ack. */
static inline void count_stream(struct creek_endpoint *endpoint)
{
    /* The last header may date from before the sender raised `sequence`. */
    endpoint->last_header = (endpoint->last_header & ~0xFFU) | creek_get_next_sequence(endpoint);
    creek_count_packet(endpoint);
    creek_end_grant(endpoint);
}

static inline void unpack_piece(const struct creek_endpoint *endpoint, const char *position,
                                size_t length)
{
    if (__builtin_expect(endpoint->receiving.is_packed, 0) && length != 0)
        creek_copy_piece(&endpoint->receives, position, length);
}

CREEK_IN_REGISTERS bool creek_begin_chunks(struct creek_endpoint *endpoint, char *data,
                                           bool may_grant)
{
    if (endpoint->is_far && may_grant && creek_begin_grant(endpoint))
        creek_send_ack(endpoint);
    struct creek_stream_cursor *cursor = &endpoint->receiving;
    const volatile uint32_t *mailbox = endpoint->inbox->word;
    size_t length = mailbox[CREEK_LENGTH_WORD];
    uint32_t descriptor = endpoint->last_header >> CREEK_LENGTH_SHIFT;
    creek_open_cursor(cursor, data, length, descriptor,
                      creek_locate_ring(descriptor, endpoint->channel, endpoint->ue, creek_my_ue),
                      mailbox[CREEK_FIRST_FLAG_WORD]);
    creek_prefetch(data);
    bool is_one_pass = cursor->chunk_count < cursor->ring_chunks && !endpoint->is_buffered;
    cursor->is_packed = !is_one_pass && data == creek_packing_buffer;
    /* The endpoint is updated while the tail is in flight. */
    if (is_one_pass) {
        count_stream(endpoint);
    } else {
        if (endpoint->is_granting && (descriptor & CREEK_LARGE_CHUNKS) != 0)
            creek_ring_state.small_units = 0;
        cursor->is_bypassing = false;
        endpoint->wants_bypass =
            length >= CREEK_BYPASS_BYTES && !endpoint->is_buffered && !cursor->is_packed;
    }
    char *tail_data = data + length - cursor->tail_bytes;
    /* The writer is at work, so this wait is short. */
    while (creek_invalidate_and_read(&cursor->next.chunk[-1].word[CREEK_LAST_WORD]) !=
           cursor->next.flag - 1)
        continue;
    creek_mpb_get(cursor->is_packed ? data : tail_data, creek_locate_tail(cursor),
                  cursor->tail_bytes);
    unpack_piece(endpoint, tail_data, cursor->tail_bytes);
    if (!is_one_pass)
        return false;
    creek_get_small_chunks(&cursor->next, cursor->chunk_count, UINT32_MAX,
                           creek_get_remote_offset(endpoint->ue, creek_my_ue));
    creek_ack_packet(endpoint);
    return true;
}

/* Not from the stream's start, since its first line may hold other data too. */
__attribute__((noinline)) static void begin_bypass(struct creek_endpoint *endpoint)
{
    struct creek_stream_cursor *cursor = &endpoint->receiving;
    size_t length = cursor->chunk_count * creek_get_chunk_bytes(cursor->next.lines);
    endpoint->wants_bypass = false;
    cursor->is_bypassing = creek_map_streaming_alias(cursor->next.data, length) != NULL;
    if (cursor->is_bypassing)
        creek_flush_caches();
}

/* Copies up to `count` adjacent chunks, and returns how many had arrived. */
static inline uint32_t copy_run(const struct creek_stream_cursor *cursor, uint32_t count,
                                ptrdiff_t remote_offset, uint32_t poll_count)
{
    struct creek_chunks run = cursor->next;
    if (cursor->is_bypassing) {
        run.data = creek_map_streaming_alias(run.data, 1);
        return creek_get_chunks_uncached(&run, count, poll_count, remote_offset);
    }
    if (cursor->is_packed)
        run.data = creek_packing_buffer;
    if (run.lines == CREEK_SMALL_CHUNK_LINES)
        return creek_get_small_chunks(&run, count, poll_count, remote_offset);
    size_t later_bytes =
        (cursor->chunk_count - count) * creek_get_chunk_bytes(CREEK_LARGE_CHUNK_LINES);
    return creek_get_large_chunks(&run, count, poll_count, remote_offset,
                                  cursor->is_packed ? 0 : later_bytes);
}

static void send_credit(struct creek_endpoint *endpoint)
{
    endpoint->ack_pending =
        creek_get_next_sequence(endpoint) | (endpoint->is_granting ? CREEK_ACK_GRANT : 0);
    creek_send_ack(endpoint);
}

static void begin_batch(struct creek_endpoint *endpoint)
{
    struct creek_stream_cursor *cursor = &endpoint->receiving;
    cursor->until_credit = cursor->chunks_per_credit;
    if (--cursor->credit_count == 0 && cursor->is_bypassing) {
        /* The stream's last line may hold other data too. */
        creek_drain_combined_stores();
        cursor->is_bypassing = false;
        creek_prefetch(cursor->next.data);
    } else if (endpoint->wants_bypass) {
        begin_bypass(endpoint);
    }
}

CREEK_IN_REGISTERS bool creek_read_stream(struct creek_endpoint *endpoint, bool is_exclusive)
{
    struct creek_stream_cursor *cursor = &endpoint->receiving;
    uint32_t poll_count = is_exclusive ? CREEK_POLLS_PER_STREAM_LINE * cursor->next.lines : 1;
    ptrdiff_t remote_offset = creek_get_remote_offset(endpoint->ue, creek_my_ue);
    while (cursor->chunk_count != 0) {
        uint32_t requested = creek_get_run_length(cursor, cursor->credit_count != 0);
        uint32_t copied = copy_run(cursor, requested, remote_offset, poll_count);
        if (copied == cursor->chunk_count && !endpoint->is_buffered && !cursor->is_packed)
            break;
        /* The cursor is updated while the credit is in flight. */
        bool ends_batch = copied == cursor->until_credit && cursor->credit_count != 0;
        if (ends_batch)
            send_credit(endpoint);
        unpack_piece(endpoint, cursor->next.data,
                     copied * creek_get_chunk_bytes(cursor->next.lines));
        creek_advance_cursor(cursor, copied);
        creek_core.activity += copied;
        if (ends_batch)
            begin_batch(endpoint);
        if (copied < requested || (ends_batch && !is_exclusive))
            return false;
    }
    if (!endpoint->is_buffered) {
        count_stream(endpoint);
        creek_ack_packet(endpoint);
    }
    return true;
}
