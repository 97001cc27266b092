/* Receives that need no operation. */
#include "rcce/transport/transport.h"

void creek_report_overflow(int sender, size_t length, size_t capacity)
{
    creek_fatal("%s: UE %d sent %zu bytes, but the receive has a capacity of only %zu",
                creek_core.call, sender, length, capacity);
}

CREEK_IN_REGISTERS bool creek_try_receive_eager(struct creek_endpoint *endpoint, char *data,
                                                size_t length, struct creek_envelope expected,
                                                bool is_exclusive)
{
    /* In a shift the packet arrives while this core sends elsewhere, and then needs no grant. */
    if (endpoint->is_far && length >= CREEK_LONG_PACKET_BYTES &&
        creek_transport_state.last_destination != endpoint)
        creek_poll_header(endpoint);
    /* An eager sender uses an RTR only to select the protocol of a long packet. */
    bool sends_rtr =
        length >= CREEK_LONG_PACKET_BYTES && is_exclusive && !creek_has_packet(endpoint);
    bool is_received;
    if (sends_rtr && endpoint->is_far) {
        is_received = creek_try_receive_far(endpoint, data, length, &expected);
    } else {
        if (sends_rtr)
            creek_send_rtr(endpoint);
        creek_flush_deferred_acks();
        is_received = creek_try_receive_flagged(endpoint, data, length, &expected, sends_rtr,
                                                creek_get_poll_count(is_exclusive));
    }
    /* An earlier attempt for this message may have left its grant open. */
    if (is_received)
        creek_end_grant(endpoint);
    return is_received;
}

__attribute__((always_inline)) inline CREEK_IN_REGISTERS void
creek_read_packet(const struct creek_endpoint *endpoint, char *data)
{
    uint32_t header = endpoint->last_header;
    uint32_t protocol = header & CREEK_PROTOCOL_MASK;
    size_t length = header >> CREEK_LENGTH_SHIFT;
    if (protocol == CREEK_PROTOCOL_INLINE) {
        creek_prefetch_destination(data, length);
        creek_read_partial(data, endpoint->inbox->word, length);
    } else if (protocol == CREEK_PROTOCOL_FLAGGED) {
        creek_prefetch_destination(data, length);
        creek_get_flagged(creek_copy_flagged_mailbox(endpoint->inbox, data, endpoint->inline_bytes),
                          data + length, creek_locate_flagged_lines(endpoint->ue, header),
                          endpoint->inbox->word[0]);
    } else if (protocol == CREEK_PROTOCOL_SPLIT) {
        creek_read_split(endpoint, data);
    } else {
        creek_read_bulk(endpoint, data);
    }
}

CREEK_HOT_CODE CREEK_IN_REGISTERS void creek_consume_packet(struct creek_endpoint *endpoint,
                                                            char *data, bool may_defer)
{
    CREEK_ASSERT(creek_has_packet(endpoint) && !endpoint->is_receiving);
    creek_read_packet(endpoint, data);
    uint32_t header = endpoint->last_header;
    if (endpoint->ack_pending & CREEK_ACK_GRANT)
        creek_end_grant(endpoint);
    if (may_defer && endpoint->confirmation == 0) {
        /* Only a synchronous sender is content with the RTR. */
        bool sent_rtr = endpoint->ack_pending & CREEK_ACK_RTR && header & CREEK_SENDER_WAITS;
        bool is_optional = sent_rtr && (header & CREEK_PROTOCOL_MASK) == CREEK_PROTOCOL_INLINE;
        creek_prepare_ack(endpoint, is_optional);
        creek_end_packet(endpoint, is_optional, sent_rtr);
        return;
    }
    creek_count_packet(endpoint);
    creek_ack_packet(endpoint);
}

CREEK_IN_REGISTERS void creek_consume_stream(struct creek_endpoint *endpoint, void *data)
{
    if (creek_core.background_count == 0) {
        if (creek_accept_stream(endpoint, data, true) || creek_read_stream(endpoint, true))
            return;
        endpoint->is_receiving = true;
    }
    creek_run_operation(endpoint, data, CREEK_ANY_LENGTH, 0);
}

CREEK_IN_REGISTERS size_t creek_receive_slow(struct creek_endpoint *endpoint, void *data,
                                             size_t capacity)
{
    /* Progress must not pass the message to another receive. */
    if (creek_has_queued_receive(endpoint) || creek_transport_state.has_wildcards ||
        (endpoint->ack_pending & CREEK_ACK_RTR) == 0)
        return creek_run_operation(endpoint, data, capacity, 0);
    while (!creek_has_packet(endpoint))
        creek_wait_for_header(endpoint, CREEK_FROM);
    size_t length = creek_check_capacity(endpoint, capacity);
    if (!creek_try_consume_message(endpoint, data))
        creek_consume_stream(endpoint, data);
    return length;
}
