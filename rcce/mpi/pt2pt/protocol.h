/* MPI's messages over the transport's ordered channel. An envelope's first word is the packet's
 * kind plus the receiver's context. Its second is the tag, or the number of the message that the
 * packet is about; both ends count a sender's messages, so that number need not travel with them.
 *
 *   Eager        The sender writes EAGER, with the data, and deducts it from its credit. The
 *                receiver publishes, as side data, the total that receives have matched.
 *   Synchronous  An eager message that is confirmable. If a receive matches it on arrival, its ack
 *                says so. Otherwise the receiver writes CTS once it is matched.
 *   Rendezvous   For a long message, or without credit, the sender writes RTS, with the length. The
 *                receiver writes CTS, with its request's handle, once that is matched. The sender
 *                writes DATA, with that handle in place of a number.
 *   Throttling   A sender with too many unmatched messages holds all further ones, and writes
 *                THROTTLED. The receiver writes RESUME once a receive or a probe that one of them
 *                might match goes unsatisfied. The sender then releases a batch.
 *   Cancelling   The sender writes CANCEL, with its request's handle. The receiver returns that in
 *                CANCEL_ACK if the message was not yet matched, or else in CANCEL_NACK. */
#ifndef RCCE_MPI_PROTOCOL_H
#define RCCE_MPI_PROTOCOL_H

#include "rcce/mpi/pt2pt/request.h"

enum packet_kind : uint8_t {
    PACKET_EAGER,
    PACKET_RTS,
    PACKET_CTS,
    PACKET_DATA,
    PACKET_THROTTLED,
    PACKET_RESUME,
    PACKET_CANCEL,
    PACKET_CANCEL_ACK,
    PACKET_CANCEL_NACK,
};

/* A message that could not go straight into a receive's buffer. */
struct message {
    struct match_entry entry;
    uint32_t number;
    size_t length;
    bool is_rendezvous; /* and so has no data yet */
    bool is_synchronous;
    bool is_arriving;        /* as a stream, which a request of its own reads */
    struct request *receive; /* that has matched it meanwhile */
    struct comm *comm;       /* once a matched probe has taken it */
    TAILQ_ENTRY(message) from_anyone, from_peer;
    char data[];
};

TAILQ_HEAD(request_queue, request);
TAILQ_HEAD(message_queue, message);

/* What a short message touches comes first, in one cache line. */
struct peer {
    struct creek_endpoint *endpoint;
    size_t credit;          /* for sending to the peer */
    uint32_t matched_bytes; /* of the peer's eager messages, with their overhead; it wraps */
    uint32_t sent_count, received_count;
    uint32_t posted_count; /* of receives that name the peer */
    bool is_holding;       /* this core holds messages for the peer */
    bool is_throttled;     /* the peer holds messages, and waits for RESUME */
    struct message_queue unexpected;

    uint32_t returned_bytes; /* the peer's `matched_bytes`, as last read */
    int unmatched_count;
    struct request_queue held;
    struct request_queue unmatched; /* sends that wait for a CTS */
} __attribute__((aligned(CREEK_LINE_BYTES)));

struct matching {
    struct match_table posted;
    uint32_t wildcard_count; /* of posted receives with any source or any tag */
    uint32_t next_posted_number;
    uint32_t throttled_count;
    struct message_queue unexpected;
    struct match_table unexpected_table;
} __attribute__((aligned(CREEK_LINE_BYTES)));

extern struct peer creek_mpi_peers[CREEK_MAX_CORES];
extern struct matching creek_mpi_matching;

static inline bool matches_tag(int pattern, int tag)
{
    return pattern == tag || pattern == MPI_ANY_TAG;
}

static inline uint32_t get_transport_flags(const struct request *request)
{
    return (request->buffer.type != NULL ? CREEK_PACKED : 0) |
           (request->flags & IS_BLOCKING ? CREEK_BLOCKING : 0);
}

/* sender.c */

static inline bool has_credit(const struct peer *peer, size_t length)
{
    return length <= CREEK_MPI_EAGER_LIMIT && peer->credit >= length + CREEK_MPI_CREDIT_OVERHEAD;
}

/* creek_try_send for an eager message. */
__attribute__((always_inline)) static inline enum creek_status
try_eager_send(struct peer *peer, const void *data, size_t length, uint32_t context, int tag,
               uint32_t flags)
{
    if (__builtin_expect(!has_credit(peer, length) || peer->is_holding, 0))
        return CREEK_NO_RESOURCE;
    struct creek_envelope envelope = {{context | PACKET_EAGER, (uint32_t)tag}};
    enum creek_status status = creek_try_send(peer->endpoint, &envelope, data, length, flags);
    if (__builtin_expect(status != CREEK_NO_RESOURCE, 1)) {
        peer->credit -= length + CREEK_MPI_CREDIT_OVERHEAD;
        peer->sent_count++;
    }
    return status;
}

/* Sends a standard message if it fits the mailbox and that is free. */
__attribute__((always_inline)) static inline bool
try_short_send(struct peer *peer, const void *data, size_t length, uint32_t context, int tag)
{
    return __builtin_expect(length <= CREEK_ENVELOPED_INLINE_BYTES &&
                                try_eager_send(peer, data, length, context, tag, 0) == CREEK_OK,
                            1);
}

/* Sends a packet about `request`, which is pending until that is written. */
void creek_mpi_post_packet(struct request *request, int ue, struct creek_envelope envelope,
                           const void *data, size_t length, uint32_t flags);
/* Sends a control packet that belongs to no request. */
void creek_mpi_notify(int ue, enum packet_kind kind, uint32_t number, uint32_t payload);
CREEK_IN_REGISTERS void creek_mpi_start_send(struct request *send);
/* Posts an eager message that has its number and credit, and that the transport may have begun. */
void creek_mpi_post_eager_send(struct request *send);
void creek_mpi_remove_unmatched(struct request *send);
void creek_mpi_cancel_send(struct request *send);
/* Handles a receiver's CTS, RESUME, CANCEL_ACK or CANCEL_NACK. */
void creek_mpi_handle_answer(int ue, enum packet_kind kind, uint32_t number, uint32_t handle);
creek_copy_function creek_mpi_pack_piece;

/* matching.c */

void creek_mpi_start_protocol(void);
void creek_mpi_dequeue_posted(struct request *receive);
/* Dequeues and returns the oldest receive that matches a message with `key`, or NULL. */
struct request *creek_mpi_match_posted(const struct match_key *key);
void creek_mpi_enqueue_unexpected(struct message *message);
void creek_mpi_dequeue_unexpected(struct message *message);
/* The oldest that matches `pattern`. If none does, throttled senders are told to resume. */
struct message *creek_mpi_find_unexpected(const struct match_key *pattern);
void creek_mpi_record_throttled(int ue) __attribute__((cold));

static inline struct message_queue *get_unexpected_queue(int ue)
{
    return ue == MPI_ANY_SOURCE ? &creek_mpi_matching.unexpected : &creek_mpi_peers[ue].unexpected;
}

static inline void count_posted(const struct match_key *key, uint32_t change)
{
    if (key->ue != MPI_ANY_SOURCE)
        creek_mpi_peers[key->ue].posted_count += change;
    if ((key->ue | key->tag) < 0)
        creek_mpi_matching.wildcard_count += change;
}

/* Whether no receive that is posted could match a message from `peer`. */
static inline bool has_no_posted_receive(const struct peer *peer)
{
    return peer->posted_count == 0 && creek_mpi_matching.wildcard_count == 0;
}

/* Whether no receive that is posted could match a message from any other peer. */
static inline bool is_only_source(const struct peer *peer)
{
    return peer->posted_count == creek_mpi_matching.posted.count;
}

/* receiver.c */

creek_message_handler creek_mpi_handle_packet;
/* Drops the bytes beyond the request's buffer. */
creek_copy_function creek_mpi_unpack_piece;
CREEK_IN_REGISTERS void creek_mpi_start_receive(struct request *receive);
/* Gives an active receive a message that has been dequeued. */
void creek_mpi_accept_message(struct request *receive, struct message *message);
/* Copies and frees an unexpected message, if it fits and needs neither a wait nor an answer. */
CREEK_IN_REGISTERS bool creek_mpi_take_message(struct message *message, void *data, size_t capacity,
                                               const struct comm *comm, MPI_Status *status);
/* Polls briefly for the message of an owned, posted `receive`, if no older one could match that,
 * and adds `flags` to it. Returns whether it has then completed without an error. */
CREEK_IN_REGISTERS bool creek_mpi_receive_posted(struct request *receive, uint8_t flags);
/* If `request` is posted and names its source, polls that mailbox, which is quicker than the
 * doorbells, and handles what has arrived. Returns whether it polled and found nothing. */
CREEK_IN_REGISTERS bool creek_mpi_poll_source(struct request *request);

static inline void return_credit(struct peer *peer, size_t length)
{
    uint32_t old = peer->matched_bytes;
    peer->matched_bytes += length + CREEK_MPI_CREDIT_OVERHEAD;
    if (__builtin_expect((old ^ peer->matched_bytes) >= CREEK_MPI_CREDIT_STEP, 0))
        creek_write_side_data(peer->endpoint, &peer->matched_bytes, sizeof peer->matched_bytes);
}

/* creek_try_receive for an eager message. */
__attribute__((always_inline)) static inline bool
try_eager_receive(struct peer *peer, void *data, size_t length, uint32_t context, int tag)
{
    struct creek_envelope envelope = {{context | PACKET_EAGER, (uint32_t)tag}};
    if (!creek_try_receive(peer->endpoint, &envelope, data, length, is_only_source(peer)))
        return false;
    peer->received_count++;
    return_credit(peer, length);
    return true;
}

/* Polls for a message that no posted receive could match. If it is eager and matches `pattern`,
 * stores its status and returns its endpoint. The message stays in its mailbox. */
static inline struct creek_endpoint *probe_mailbox(const struct comm *comm,
                                                   const struct match_key *pattern,
                                                   bool is_blocking, MPI_Status *status)
{
    struct creek_endpoint *endpoint = NULL;
    if (pattern->ue != MPI_ANY_SOURCE) {
        const struct peer *peer = &creek_mpi_peers[pattern->ue];
        if (has_no_posted_receive(peer) &&
            creek_poll_message(peer->endpoint,
                               is_blocking ? creek_get_poll_count(is_only_source(peer)) : 1))
            endpoint = peer->endpoint;
    } else if (creek_mpi_matching.posted.count == 0) {
        endpoint = creek_poll_arrival(CREEK_CHANNEL_MPI, is_blocking ? creek_core.spin_limit : 1);
    }
    if (endpoint == NULL)
        return NULL;
    struct creek_envelope envelope = creek_get_envelope(endpoint);
    int tag = (int)envelope.word[1];
    if (envelope.word[0] != (pattern->context | PACKET_EAGER) || !matches_tag(pattern->tag, tag))
        return NULL;
    set_status(status, comm->peers.rank_of[creek_get_peer(endpoint)], tag,
               creek_get_message_length(endpoint));
    return endpoint;
}

/* buffered.c */

int creek_mpi_start_buffered(struct request *send);

#endif
