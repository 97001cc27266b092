/* The transport: ordered messages between two cores, on one channel for RCCE and one for MPI. This
 * is the only header that the layers above include, and they use only what it declares or names.
 * The headers below are visible for inlining alone.
 *
 * `envelope` is NULL on the RCCE channel, and never on the MPI channel. The functions that are
 * defined inline take it and `flags` as constants, which gives each caller its own fast path. */
#ifndef RCCE_TRANSPORT_TRANSPORT_H
#define RCCE_TRANSPORT_TRANSPORT_H

#include "rcce/core/request.h"
#include "rcce/transport/flagged.h"
#include "rcce/transport/stream.h"

/* Chooses the layout and opens the endpoints. Later calls do nothing. */
void creek_init_transport(void) __attribute__((cold));

static inline struct creek_endpoint *creek_get_endpoint(enum creek_channel_id channel, int ue)
{
    struct creek_endpoint *endpoint = &creek_endpoints[channel][ue];
    /* Otherwise the compiler computes the address again at each use. */
    __asm__("" : "+r"(endpoint));
    return endpoint;
}

static inline int creek_get_peer(const struct creek_endpoint *endpoint)
{
    return endpoint->ue;
}

/* False for this core's own endpoint, for UEs beyond the run, and before initialisation. */
static inline bool creek_is_remote(const struct creek_endpoint *endpoint)
{
    return endpoint->is_remote;
}

/* Sending. endpoint.h has the statuses and flags. */

/* Selects a protocol and writes as much as needs no waiting. Defined in send.h. */
static inline enum creek_status creek_try_send(struct creek_endpoint *endpoint,
                                               const struct creek_envelope *envelope,
                                               const void *data, size_t length, uint32_t flags);

/* Waits until the send that is in progress completes. */
CREEK_IN_REGISTERS void creek_finish_send(struct creek_endpoint *endpoint);

/* Polls briefly for the ack of the confirmable send that is in progress. If that confirms it, the
 * send is complete and the result true. */
CREEK_IN_REGISTERS bool creek_poll_confirmation(struct creek_endpoint *endpoint);

/* A blocking, synchronous send on the RCCE channel, behind any that are posted. */
static inline void creek_send(struct creek_endpoint *endpoint, const void *data, size_t length);

/* Receiving */

/* A capacity that trusts the buffer to hold whatever arrives. */
#define CREEK_ANY_LENGTH SIZE_MAX

/* Polls briefly, and receives the next message if it has exactly this `length` and the `expected`
 * envelope. Otherwise returns false, and the caller must go on polling `endpoint` until a message
 * from it has been consumed. No receive may be posted on it. `is_exclusive` says that no other peer
 * is waiting for this core. Defined in receive.h. */
static inline bool creek_try_receive(struct creek_endpoint *endpoint,
                                     const struct creek_envelope *expected, void *data,
                                     size_t length, bool is_exclusive);

/* A blocking receive on the RCCE channel, behind any that are posted. Returns the message's length;
 * one above `capacity` ends the run. */
static inline size_t creek_receive(struct creek_endpoint *endpoint, void *data, size_t capacity);

/* Polls up to `poll_count` times for a message that no posted receive will take. */
static inline bool creek_poll_message(struct creek_endpoint *endpoint, uint32_t poll_count);

/* Makes progress, and polls for such a message on the RCCE channel. Returns its endpoint, or NULL.
 * `source` may be CREEK_ANY_PEER. The second function repeats that until it succeeds. */
static inline struct creek_endpoint *creek_find_message(int source, uint32_t poll_count);
struct creek_endpoint *creek_wait_for_message(int source);

/* An endpoint of `channel` with such a message, or NULL. Successive calls serve the senders
 * round-robin. */
CREEK_IN_REGISTERS struct creek_endpoint *creek_find_arrival(int channel);

/* creek_find_arrival for up to `poll_count` rounds, which notices a reply sooner. */
CREEK_IN_REGISTERS struct creek_endpoint *creek_poll_arrival(int channel, uint32_t poll_count);

/* The following are about the message that has arrived, which creek_has_packet tells without a
 * poll. */

static inline size_t creek_get_message_length(const struct creek_endpoint *endpoint)
{
    if (creek_get_protocol(endpoint) == CREEK_PROTOCOL_STREAM)
        return endpoint->inbox->word[CREEK_LENGTH_WORD];
    return endpoint->last_header >> CREEK_LENGTH_SHIFT;
}

static inline struct creek_envelope creek_get_envelope(const struct creek_endpoint *endpoint)
{
    const volatile uint32_t *words = endpoint->inbox->word + CREEK_ENVELOPE_WORD;
    return (struct creek_envelope){{words[0], words[1]}};
}

static inline bool creek_is_message_synchronous(const struct creek_endpoint *endpoint)
{
    return (endpoint->last_header & CREEK_SENDER_WAITS) != 0;
}

/* If the message is synchronous, has its ack tell the sender that a receive has matched it. */
static inline void creek_confirm_message(struct creek_endpoint *endpoint)
{
    if (creek_is_message_synchronous(endpoint))
        endpoint->confirmation = CREEK_ACK_CONFIRMED;
}

/* Copies the message to `data` and consumes it, unless it is a stream, which may take a wait. */
static inline bool creek_try_consume_message(struct creek_endpoint *endpoint, void *data);

/* Copies such a stream to `data` and consumes it, waiting if need be. */
CREEK_IN_REGISTERS void creek_consume_stream(struct creek_endpoint *endpoint, void *data);

/* Whether the message can be consumed without waiting for its sender to call the library again.
 * Until then, each call buffers what has come. On the RCCE channel only. */
bool creek_is_receivable(struct creek_endpoint *endpoint);

/* Copies all of the message to `data` without consuming it, waiting if need be. Returns false if
 * the heap is exhausted. On the RCCE channel only. */
bool creek_peek_message(struct creek_endpoint *endpoint, void *data);

/* Ends the run: `sender` sent `length` bytes to a receive of `capacity`. */
[[noreturn]] void creek_report_overflow(int sender, size_t length, size_t capacity);

/* Operations: sends and receives that advance whenever the core makes progress. Each endpoint keeps
 * its own in order, and waits for no other. */

/* Packs the `length` bytes at `offset` of a send's message into `packed`, or unpacks those of a
 * receive's. The pieces come in order, except for the last bytes. A send may pack its first KiB
 * again. */
typedef void creek_copy_function(struct creek_request *request, size_t offset, char *packed,
                                 size_t length);

/* The caller sets `request`, `data`, `length`, `flags` and a send's `envelope`. An operation is one
 * event of its request, and a send's confirmation another. */
struct creek_message_operation {
    struct creek_request request;
    size_t length; /* of a send; a receive's capacity, and a longer message ends the run */
    uint32_t flags;
    struct creek_envelope envelope;
    struct creek_endpoint *endpoint; /* NULL in a wildcard receive that has no message yet */
    size_t received;                 /* a complete receive's length */
    struct creek_message_operation *next;
    union {
        void *data;
        creek_copy_function *copy;
    };
};

/* Also continues a send that creek_try_send has left in progress. */
CREEK_IN_REGISTERS void creek_post_send(struct creek_endpoint *endpoint,
                                        struct creek_message_operation *operation);
CREEK_IN_REGISTERS void creek_post_receive(struct creek_endpoint *endpoint,
                                           struct creek_message_operation *operation);
/* For an endpoint with neither a message nor a receive. */
static inline void creek_post_first_receive(struct creek_endpoint *endpoint,
                                            struct creek_message_operation *operation);
/* A receive from any source on the RCCE channel. Receives that name a source come first. */
void creek_post_wildcard_receive(struct creek_message_operation *operation);

/* For the kind of a request that is nothing but a receive or a synchronous send. Only one that has
 * not begun can be cancelled; that ends it without its `complete`. */
struct creek_wait creek_describe_operation(const struct creek_request *request);
void creek_advance_operation(struct creek_request *request, struct creek_wait *wait);
bool creek_cancel_operation(struct creek_request *request);

#define CREEK_OPERATION_KIND(on_completion)                                                        \
    {on_completion, creek_describe_operation, creek_advance_operation, creek_cancel_operation}

/* If a pending operation is the only one of its endpoint, each withdraws it and returns true. The
 * caller must then end it as a blocking call would, with less latency than creek_wait_request: by
 * creek_finish_withdrawn_send or by creek_receive. Otherwise it may have completed. */
static inline bool creek_withdraw_send(struct creek_message_operation *operation);
static inline void creek_finish_withdrawn_send(const struct creek_message_operation *operation);
static inline bool creek_withdraw_receive(struct creek_message_operation *operation);

/* Follows a receive that the program posted without blocking. Its sender probably does not block
 * either, and needs the ack to write its next message. */
static inline void creek_ack_unless_replying(struct creek_endpoint *endpoint)
{
    if (endpoint->ack_sent != endpoint->ack_pending &&
        creek_transport_state.last_destination != endpoint)
        creek_send_ack(endpoint);
}

/* Whether a pending operation is the first of its queue. */
bool creek_is_first_operation(const struct creek_message_operation *operation);

/* Whether `operation`, which may be uninitialised, is in any queue of the RCCE channel. */
bool creek_is_operation_queued(const struct creek_message_operation *operation)
    __attribute__((cold));

/* Whether the RCCE channel has any pending operation in `direction`. */
bool creek_has_operations(enum creek_direction direction);

static inline bool creek_has_queued_send(const struct creek_endpoint *endpoint)
{
    return endpoint->is_active && endpoint->sends.first != NULL;
}

static inline bool creek_has_queued_receive(const struct creek_endpoint *endpoint)
{
    return endpoint->is_active && endpoint->receives.first != NULL;
}

/* Progress passes the handler of a channel each message that no posted receive will take. It must
 * consume the message or post a receive, and must not wait. `handler` may be NULL. */
typedef void creek_message_handler(struct creek_endpoint *endpoint);
void creek_set_message_handler(int channel, creek_message_handler *handler);

/* One round of `wait` for anything to happen on `endpoint`, including a message for the handler. */
CREEK_IN_REGISTERS void creek_wait_on_endpoint(struct creek_wait *wait,
                                               struct creek_endpoint *endpoint, bool is_exclusive);

/* One round of `wait` for a message from any source, for the handler of `channel`. */
void creek_wait_on_channel(struct creek_wait *wait, int channel);

/* Passes a message that has arrived, and that no receive will take, to the handler. */
CREEK_IN_REGISTERS void creek_deliver_message(struct creek_endpoint *endpoint);

/* Each endpoint has a line in DRAM for each direction, outside the order of messages. A read is
 * at least as new as the last poll of any word. On the MPI channel the line starts as zeros, and a
 * core may write only once it has had a message from the peer. */
void creek_write_side_data(const struct creek_endpoint *endpoint, const void *data, size_t length);
void creek_read_side_data(const struct creek_endpoint *endpoint, void *data, size_t length);

/* Collectives take the pool with creek_acquire_pool (reservation.h), and end with this. */
static inline void creek_return_pool(void)
{
    creek_prefetch(&creek_ring_state);
    creek_ring_state.small_units = creek_ring_state.large_units = 0;
    creek_reservations.acquired_units = 0;
}

#include "rcce/transport/operation.h"
#include "rcce/transport/receive.h"
#include "rcce/transport/send.h"

#endif
