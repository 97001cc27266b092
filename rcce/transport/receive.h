/* Part of transport.h: the fast paths of receives. Each prepares for the message that it expects
 * while it waits, and then needs one comparison to know that this has come. */
#ifndef RCCE_TRANSPORT_RECEIVE_H
#define RCCE_TRANSPORT_RECEIVE_H

/* For more than the mailbox holds. */
CREEK_IN_REGISTERS bool creek_try_receive_eager(struct creek_endpoint *endpoint, char *data,
                                                size_t length, struct creek_envelope expected,
                                                bool is_exclusive);
/* split.c. With a buffer grant. */
CREEK_IN_REGISTERS bool creek_try_receive_far(struct creek_endpoint *endpoint, char *data,
                                              size_t length, const struct creek_envelope *expected);
CREEK_IN_REGISTERS size_t creek_receive_slow(struct creek_endpoint *endpoint, void *data,
                                             size_t capacity);

/* Each copies the packet that has arrived, which has no chunks. The second consumes it too. */
CREEK_IN_REGISTERS void creek_read_packet(const struct creek_endpoint *endpoint, char *data);
CREEK_IN_REGISTERS void creek_consume_packet(struct creek_endpoint *endpoint, char *data,
                                             bool may_defer);

static inline bool creek_try_consume_message(struct creek_endpoint *endpoint, void *data)
{
    if (creek_has_chunks(endpoint))
        return false;
    creek_consume_packet(endpoint, data, creek_get_protocol(endpoint) != CREEK_PROTOCOL_STREAM);
    return true;
}

/* Returns the length of the message that has arrived, and ends the run if it exceeds `capacity`. */
static inline size_t creek_check_capacity(const struct creek_endpoint *endpoint, size_t capacity)
{
    size_t length = creek_get_message_length(endpoint);
    if (length > capacity)
        creek_report_overflow(endpoint->ue, length, capacity);
    return length;
}

static inline uint32_t creek_get_poll_count(bool is_exclusive)
{
    return is_exclusive ? creek_core.spin_limit
                        : MIN(creek_core.spin_limit, CREEK_SHARED_SPIN_LIMIT);
}

/* Polls up to `poll_count` times, and returns whether a packet with this `description` and the
 * `expected` envelope has arrived. On the RCCE channel it is synchronous. */
__attribute__((always_inline)) static inline bool
creek_poll_expected(struct creek_endpoint *endpoint, uint32_t description,
                    const struct creek_envelope *expected, uint32_t poll_count)
{
    uint8_t sequence = creek_get_next_sequence(endpoint);
    description |= (expected == NULL ? CREEK_SENDER_WAITS : 0) | sequence;
    const volatile uint32_t *words = endpoint->inbox->word;
    uint32_t header = endpoint->last_header;
    if (__builtin_expect((uint8_t)header != sequence, 1)) {
        header = creek_poll_change(words + CREEK_LAST_WORD, header, poll_count);
        creek_update_header(endpoint, header);
    }
    return __builtin_expect(
        (header & ~(CREEK_ACK_MASK | (expected != NULL ? CREEK_SENDER_WAITS : 0))) == description &&
            (expected == NULL || (words[CREEK_ENVELOPE_WORD] == expected->word[0] &&
                                  words[CREEK_ENVELOPE_WORD + 1] == expected->word[1])),
        1);
}

/* Consumes the packet that creek_poll_expected has found, after its copy. */
__attribute__((always_inline)) static inline void
creek_end_expected(struct creek_endpoint *endpoint, uint32_t protocol,
                   const struct creek_envelope *expected, bool sent_rtr)
{
    if (expected != NULL && __builtin_expect(creek_is_message_synchronous(endpoint), 0)) {
        endpoint->ack_pending = (uint8_t)endpoint->last_header | CREEK_ACK_CONFIRMED;
        creek_ack_packet(endpoint);
    } else {
        creek_end_packet(endpoint, expected == NULL && protocol == CREEK_PROTOCOL_INLINE, sent_rtr);
    }
}

__attribute__((always_inline)) static inline bool
creek_try_receive_flagged(struct creek_endpoint *endpoint, char *data, size_t length,
                          const struct creek_envelope *expected, bool sends_rtr,
                          uint32_t poll_count)
{
    size_t inline_bytes = creek_get_inline_bytes(expected);
    if (length > creek_get_flagged_limit(inline_bytes))
        return false;
    const struct creek_line *lines = creek_locate_flagged_lines(endpoint->ue, 0);
    char *end = data + length;
    CREEK_FORCE_EVALUATE(lines);
    CREEK_FORCE_EVALUATE(end);
    creek_prepare_ack(endpoint, false);
    creek_prefetch_destination(data, length);
    if (!creek_poll_expected(endpoint, length << CREEK_LENGTH_SHIFT | CREEK_PROTOCOL_FLAGGED,
                             expected, poll_count))
        return false;
    creek_get_flagged(creek_copy_flagged_mailbox(endpoint->inbox, data, inline_bytes), end, lines,
                      endpoint->inbox->word[0]);
    creek_end_expected(endpoint, CREEK_PROTOCOL_FLAGGED, expected, sends_rtr);
    return true;
}

__attribute__((always_inline)) static inline bool
creek_try_receive(struct creek_endpoint *endpoint, const struct creek_envelope *expected,
                  void *data, size_t length, bool is_exclusive)
{
    CREEK_ASSERT(!creek_has_queued_receive(endpoint));
    bool is_inline = __builtin_expect(length <= creek_get_inline_bytes(expected), 1);
    if (expected != NULL && !is_inline)
        return creek_try_receive_eager(endpoint, data, length, *expected, is_exclusive);
    if (expected == NULL && __builtin_expect(length >= CREEK_LONG_PACKET_BYTES, 0) &&
        endpoint->is_far)
        return creek_try_receive_far(endpoint, data, length, NULL);
    if (expected == NULL)
        creek_send_rtr(endpoint);
    else
        creek_flush_deferred_acks();
    if (!is_inline)
        return creek_try_receive_flagged(endpoint, data, length, NULL, true, creek_core.spin_limit);
    creek_prepare_ack(endpoint, expected == NULL);
    creek_prefetch_destination(data, length);
    if (!creek_poll_expected(endpoint, length << CREEK_LENGTH_SHIFT, expected,
                             creek_get_poll_count(is_exclusive)))
        return false;
    creek_read_partial(data, endpoint->inbox->word, length);
    creek_end_expected(endpoint, CREEK_PROTOCOL_INLINE, expected, expected == NULL);
    return true;
}

__attribute__((always_inline)) static inline size_t creek_receive(struct creek_endpoint *endpoint,
                                                                  void *data, size_t capacity)
{
    if (__builtin_expect(!endpoint->is_active && !creek_transport_state.has_wildcards, 1) &&
        creek_try_receive(endpoint, NULL, data, capacity, true))
        return capacity;
    return creek_receive_slow(endpoint, data, capacity);
}

static inline bool creek_poll_message(struct creek_endpoint *endpoint, uint32_t poll_count)
{
    if (creek_has_queued_receive(endpoint))
        return false;
    while (!creek_has_packet(endpoint)) {
        creek_flush_deferred_acks();
        uint32_t old = endpoint->last_header;
        creek_update_header(endpoint,
                            creek_poll_change(creek_locate_header(endpoint), old, poll_count));
        if (endpoint->last_header == old)
            return false;
    }
    return true;
}

static inline struct creek_endpoint *creek_find_message(int source, uint32_t poll_count)
{
    if (creek_core.background_count != 0 || creek_core.is_listening)
        creek_progress();
    if (creek_transport_state.has_wildcards)
        return NULL;
    if (source == CREEK_ANY_PEER)
        return creek_poll_arrival(CREEK_CHANNEL_RCCE, poll_count);
    struct creek_endpoint *endpoint = creek_get_endpoint(CREEK_CHANNEL_RCCE, source);
    return creek_poll_message(endpoint, poll_count) ? endpoint : NULL;
}

#endif
