/* An endpoint is one core's end of an ordered, two-way connection to one peer.
 *
 * Each core owns one line, its mailbox, in the peer's MPB, and is that line's only writer. The
 * mailbox's last word is the header, which serves both directions:
 *
 *   1. The sender waits until its last packet is acknowledged. It then writes the whole mailbox,
 *      with `sequence` one step higher. Up to 28 bytes travel inline; other protocols carry more.
 *   2. The receiver polls the mailbox in its own MPB and copies the packet out.
 *   3. The receiver sets `ack`, in its own mailbox at the sender, to that sequence number: with a
 *      byte store, or piggybacked on its next packet.
 *
 * A blocking receiver sets the ready-to-receive (RTR) bit of `ack` on entry, which commits it to
 * take the next packet. A synchronous sender needs to see no more, so the handshake overlaps the
 * transfer, and step 3 can be deferred. Deferred acks are flushed when the core waits or polls.
 *
 * A sender that has seen no RTR rings its doorbell at the receiver; see doorbell.c.
 *
 * Only the low byte of each count travels; the two ends stay within a few packets of each other. */
#ifndef RCCE_TRANSPORT_ENDPOINT_H
#define RCCE_TRANSPORT_ENDPOINT_H

#include "rcce/core/assertion.h"
#include "rcce/core/layout.h"
#include "rcce/core/wait.h"
#include "rcce/transport/chunk.h"

/* An ack is a count of packets and three bits. */
#define CREEK_ACK_CONFIRMED 1u /* a receive matched the last packet as it arrived */
#define CREEK_ACK_RTR       2u
#define CREEK_ACK_GRANT     4u /* see reservation.h; it implies RTR */
#define CREEK_ACK_READY     (CREEK_ACK_RTR | CREEK_ACK_GRANT)
#define CREEK_PACKET_STEP   8u
#define CREEK_COUNT_MASK    (0xFFu & ~(CREEK_PACKET_STEP - 1))

/* The header: bytes 0 and 1, then the description of the packet. */
#define CREEK_SEQUENCE_BYTE    (CREEK_LAST_WORD * 4)
#define CREEK_ACK_BYTE         (CREEK_SEQUENCE_BYTE + 1)
#define CREEK_ACK_MASK         0xFF00u
#define CREEK_PROTOCOL_MASK    0x30000u
#define CREEK_PROTOCOL_INLINE  0x00000u
#define CREEK_PROTOCOL_STREAM  0x10000u /* or bulk, by its ring descriptor */
#define CREEK_PROTOCOL_FLAGGED 0x20000u
#define CREEK_PROTOCOL_SPLIT   0x30000u
#define CREEK_UPPER_HALF       0x40000u         /* of the flagged lines, where the packet begins */
#define CREEK_UNINTERRUPTED    CREEK_UPPER_HALF /* a stream's sender stays until its end */
#define CREEK_SENDER_WAITS     0x80000u         /* for an ack or an RTR */
#define CREEK_LENGTH_SHIFT     20

/* On the MPI channel every packet has an envelope, in words 5 and 6 of the mailbox. */
#define CREEK_ENVELOPE_WORD          5
#define CREEK_ENVELOPED_INLINE_BYTES (CREEK_ENVELOPE_WORD * sizeof(uint32_t))
struct creek_envelope {
    uint32_t word[2];
};

struct creek_message_operation;

struct creek_queue {
    struct creek_message_operation *first, *last;
};

/* Of the message that an endpoint is sending. */
enum creek_send_state : uint8_t {
    CREEK_NOT_BEGUN,
    CREEK_STREAMING,
    CREEK_WRITTEN,
    CREEK_UNANNOUNCED /* written, but the doorbell is still to be rung */
};
/* What completes it, as the distance of that ack from `sent`. */
enum creek_send_end : uint8_t {
    CREEK_END_AT_ACK = 0,
    CREEK_END_AT_RTR = CREEK_PACKET_STEP - CREEK_ACK_RTR,
    CREEK_END_AT_WRITE = CREEK_PACKET_STEP
};

enum creek_status {
    CREEK_OK,
    CREEK_IN_PROGRESS, /* begun; the caller must finish or post the send before any other call */
    CREEK_NO_RESOURCE, /* nothing has been written */
};

/* The flags of a send or a receive. */
enum {
    /* The send completes only once a receive has begun. */
    CREEK_SYNCHRONOUS = CREEK_SENDER_WAITS,
    /* A synchronous send that completes with its ack, and learns of creek_confirm_message. */
    CREEK_CONFIRMABLE = CREEK_SYNCHRONOUS | 1,
    /* The caller waits for the operation at once, so it may take or grant the whole pool. */
    CREEK_BLOCKING = CREEK_UNINTERRUPTED,
    /* The message only steers a protocol, so a timeline omits it. */
    CREEK_CONTROL = 2,
    /* The operation has a `copy` function in place of `data`. On the MPI channel only. */
    CREEK_PACKED = 4,
};

/* What a short message touches comes first, in one cache line. */
struct creek_endpoint {
    struct creek_line *outbox;
    const struct creek_line *inbox;
    volatile uint8_t *doorbell; /* this core's, at the peer */
    uint32_t sent;              /* sequence number of the last packet written */
    uint32_t acked;             /* the peer's ack in `last_header`, extended to 32 bits */
    uint32_t last_header;
    uint8_t ack_pending; /* the ack that the peer is due */
    uint8_t ack_sent;
    uint8_t ue;
    bool is_deferred;      /* is in the list of deferred acks */
    uint8_t next_deferred; /* 1 + an index into creek_endpoints, or 0 */
    bool is_active;        /* has operations, and is in the list of such endpoints */
    bool is_buffered;      /* the stream that has arrived goes to a bounce buffer */
    bool is_remote;        /* leads to another UE of this run */

    struct creek_queue sends, receives;
    struct creek_endpoint *next_active;
    enum creek_send_state send_state;
    enum creek_send_end send_end;
    uint8_t retry_count; /* attempts of the first send that found no resource */
    uint8_t channel;
    uint8_t inline_bytes;
    uint8_t confirmation; /* CREEK_ACK_CONFIRMED or 0, for the packet being received */
    bool is_far;          /* enough to gain from remote puts */
    /* Hints from the last send, by which the next selects its protocol. */
    bool peer_sends_rtr, peer_grants, is_bidirectional;
    bool is_receiving;      /* the first receive has begun a stream */
    bool is_sending : 1;    /* the queue of sends is being served */
    bool is_granting : 1;   /* this core's pool, to the packet being received */
    bool may_use_grant : 1; /* the stream being sent lies in the pool and goes far */
    bool wants_bypass : 1;
    struct creek_stream_cursor sending, receiving;
} __attribute__((aligned(128)));

struct creek_transport_state {
    struct creek_endpoint *last_destination;
    struct creek_endpoint *first_active;
    uint8_t receive_count; /* of completed operations; it wraps */
    uint8_t first_deferred;
    bool has_wildcards; /* on the RCCE channel */
};

extern struct creek_transport_state creek_transport_state;
extern struct creek_endpoint creek_endpoints[CREEK_CHANNELS][CREEK_MAX_CORES];

void creek_flush_deferred_acks_slow(void);
CREEK_IN_REGISTERS void creek_defer_ack(struct creek_endpoint *endpoint);

static inline void creek_flush_deferred_acks(void)
{
    if (creek_transport_state.first_deferred != 0)
        creek_flush_deferred_acks_slow();
}

static inline size_t creek_get_inline_bytes(const struct creek_envelope *envelope)
{
    return envelope != NULL ? CREEK_ENVELOPED_INLINE_BYTES : CREEK_LINE_PAYLOAD;
}

/* What the mailbox of a flagged or bulk packet holds beside its first word. */
static inline size_t creek_get_first_bytes(const struct creek_endpoint *endpoint)
{
    return endpoint->inline_bytes - sizeof(uint32_t);
}

static inline const volatile uint32_t *creek_locate_header(const struct creek_endpoint *endpoint)
{
    return &endpoint->inbox->word[CREEK_LAST_WORD];
}

static inline void creek_update_header(struct creek_endpoint *endpoint, uint32_t header)
{
    endpoint->last_header = header;
    /* The ack never falls, and never rises by 256 between two polls. */
    endpoint->acked += ((header >> 8) - endpoint->acked) & 0xFF;
}

static inline void creek_poll_header(struct creek_endpoint *endpoint)
{
    creek_update_header(endpoint, creek_invalidate_and_read(creek_locate_header(endpoint)));
}

static inline void creek_wait_for_header(struct creek_endpoint *endpoint,
                                         enum creek_direction direction)
{
    creek_update_header(endpoint,
                        creek_wait_for_change(creek_locate_header(endpoint), endpoint->last_header,
                                              endpoint->ue, direction));
}

static inline bool creek_has_acked(const struct creek_endpoint *endpoint, uint32_t ack)
{
    return (int32_t)(endpoint->acked - ack) >= 0;
}

static inline bool creek_is_outbox_free(const struct creek_endpoint *endpoint)
{
    return creek_has_acked(endpoint, endpoint->sent);
}

/* The ack by which the peer commits to take the packet written last. */
static inline uint32_t creek_get_rtr_ack(const struct creek_endpoint *endpoint)
{
    return endpoint->sent - CREEK_END_AT_RTR;
}

static inline enum creek_status creek_leave_in_progress(struct creek_endpoint *endpoint,
                                                        enum creek_send_state state,
                                                        enum creek_send_end end)
{
    endpoint->send_state = state;
    endpoint->send_end = end;
    return CREEK_IN_PROGRESS;
}

/* Polls up to `poll_count` times, which may be 0, and returns whether `ack` has been reached. */
static inline bool creek_poll_ack(struct creek_endpoint *endpoint, uint32_t ack,
                                  uint32_t poll_count)
{
    for (; !creek_has_acked(endpoint, ack); poll_count--) {
        if (poll_count == 0)
            return false;
        creek_poll_header(endpoint);
    }
    return true;
}

/* Records the RTR and grant bits of the last ack. A grant that came too late for one packet is
 * worth waiting for with the next. */
static inline void creek_update_peer_hints(struct creek_endpoint *endpoint)
{
    if (endpoint->acked & CREEK_ACK_GRANT)
        endpoint->peer_grants = true;
    endpoint->peer_sends_rtr = (endpoint->acked & CREEK_ACK_RTR) != 0;
}

static inline void creek_ring_doorbell(const struct creek_endpoint *endpoint)
{
    creek_signal_byte(endpoint->doorbell, 1);
}

static inline bool creek_has_packet(const struct creek_endpoint *endpoint)
{
    return (uint8_t)endpoint->last_header != (endpoint->ack_pending & CREEK_COUNT_MASK) ||
           endpoint->is_buffered;
}

static inline uint32_t creek_get_protocol(const struct creek_endpoint *endpoint)
{
    return endpoint->last_header & CREEK_PROTOCOL_MASK;
}

static inline void creek_send_ack(struct creek_endpoint *endpoint)
{
    endpoint->ack_sent = endpoint->ack_pending;
    creek_signal_byte((volatile uint8_t *)endpoint->outbox + CREEK_ACK_BYTE, endpoint->ack_pending);
}

/* Commits the caller to take the next packet. */
static inline void creek_send_rtr(struct creek_endpoint *endpoint)
{
    if (__builtin_expect(endpoint->ack_pending & CREEK_ACK_RTR, 0))
        return;
    endpoint->ack_pending |= CREEK_ACK_RTR;
    creek_send_ack(endpoint);
}

static inline uint8_t creek_get_next_sequence(const struct creek_endpoint *endpoint)
{
    return (uint8_t)((endpoint->ack_pending & CREEK_COUNT_MASK) + CREEK_PACKET_STEP);
}

/* These two consume a packet without deferring its ack. The first may precede the copy. */
static inline void creek_count_packet(struct creek_endpoint *endpoint)
{
    endpoint->ack_pending = creek_get_next_sequence(endpoint) | endpoint->confirmation;
    endpoint->confirmation = 0;
}

static inline void creek_ack_packet(struct creek_endpoint *endpoint)
{
    creek_send_ack(endpoint);
    CREEK_RECORD_MESSAGE(CREEK_TRACE_RECEIVED, endpoint->channel, endpoint->ue, 0);
}

/* A packet's ack is deferred if a reply is likely, or if it frees no buffer and the sender has the
 * RTR. This precedes creek_end_packet, and where possible the packet's arrival. */
static inline void creek_prepare_ack(struct creek_endpoint *endpoint, bool is_optional)
{
    if (__builtin_expect(!endpoint->is_deferred, 0) &&
        (is_optional || creek_transport_state.last_destination == endpoint))
        creek_defer_ack(endpoint);
}

/* Consumes a packet that has been copied, and is no stream. Without an RTR, the ack goes at once if
 * the sender waits for it, or if the packet crossed one of this core's: both will next send. */
static inline void creek_end_packet(struct creek_endpoint *endpoint, bool is_optional,
                                    bool sent_rtr)
{
    uint32_t header = endpoint->last_header;
    endpoint->ack_pending = (uint8_t)header;
    if (!is_optional &&
        (creek_transport_state.last_destination != endpoint ||
         (!sent_rtr && (header & CREEK_SENDER_WAITS || !creek_is_outbox_free(endpoint)))))
        creek_send_ack(endpoint);
    CREEK_RECORD_MESSAGE(CREEK_TRACE_RECEIVED, endpoint->channel, endpoint->ue, 0);
}

/* Writes the next packet's mailbox from `payload`, starting at `first_word`, which is 0 or 1.
 * The endpoint is updated afterwards, while the line is in flight. */
static inline void creek_write_mailbox(struct creek_endpoint *endpoint, int first_word,
                                       const creek_unaligned_word *payload,
                                       const struct creek_envelope *envelope, uint32_t description)
{
    CREEK_ASSERT(creek_is_outbox_free(endpoint));
    struct creek_line *mailbox = endpoint->outbox;
    creek_move_pair(mailbox->word + first_word, payload);
    creek_move_pair(mailbox->word + first_word + 2, payload + 2);
    uint32_t header = description | (uint32_t)endpoint->ack_pending << 8;
    if (first_word == 0)
        mailbox->word[4] = payload[4];
    header |= (endpoint->sent + CREEK_PACKET_STEP) & 0xFF;
    if (envelope != NULL) {
        mailbox->word[CREEK_ENVELOPE_WORD] = envelope->word[0];
        mailbox->word[CREEK_ENVELOPE_WORD + 1] = envelope->word[1];
    } else {
        creek_move_pair(mailbox->word + CREEK_ENVELOPE_WORD,
                        payload + CREEK_ENVELOPE_WORD - first_word);
    }
    mailbox->word[CREEK_LAST_WORD] = header;
    endpoint->sent += CREEK_PACKET_STEP;
    endpoint->ack_sent = endpoint->ack_pending;
    creek_transport_state.last_destination = endpoint;
}

#endif
