/* The sender's half of protocol.h. */
#include "rcce/mpi/pt2pt/lifecycle.h"

void creek_mpi_post_packet(struct request *request, int ue, struct creek_envelope envelope,
                           const void *data, size_t length, uint32_t flags)
{
    struct creek_message_operation *operation = &request->operation;
    creek_prefetch(&operation->data);
    if (flags & CREEK_PACKED)
        operation->copy = request->copy;
    else
        operation->data = (void *)data;
    operation->length = length;
    operation->envelope = envelope;
    operation->flags = flags;
    add_event(request);
    creek_post_send(creek_mpi_peers[ue].endpoint, operation);
}

void creek_mpi_notify(int ue, enum packet_kind kind, uint32_t number, uint32_t payload)
{
    struct request *request = make_internal_request(MODE_STANDARD, 0, NULL, 0);
    request->number = payload;
    creek_mpi_post_packet(request, ue, (struct creek_envelope){{kind, number}}, &request->number,
                          sizeof request->number, CREEK_CONTROL);
}

void creek_mpi_pack_piece(struct creek_request *core, size_t offset, char *packed, size_t length)
{
    creek_mpi_pack_range(&get_request(core)->buffer, offset, packed, length);
}

static struct peer *get_peer(const struct request *send)
{
    return &creek_mpi_peers[send->entry.key.ue];
}

static struct creek_envelope make_envelope(const struct request *send, enum packet_kind kind)
{
    return (struct creek_envelope){{send->entry.key.context | kind, (uint32_t)send->entry.key.tag}};
}

static void post_data(struct request *send, struct creek_envelope envelope, uint32_t flags)
{
    creek_mpi_post_packet(send, send->entry.key.ue, envelope, send->buffer.address,
                          send->buffer.bytes, flags | get_transport_flags(send));
}

/* The match is one more event of `send`. */
static void add_unmatched(struct request *send, bool is_rendezvous)
{
    struct peer *peer = get_peer(send);
    add_event(send);
    send->is_unmatched = true;
    send->is_rendezvous = is_rendezvous;
    TAILQ_INSERT_TAIL(&peer->unmatched, send, queue);
    peer->unmatched_count++;
    /* The data waits for this core to notice the CTS. */
    if (send->is_rendezvous)
        creek_begin_background_work();
}

void creek_mpi_remove_unmatched(struct request *send)
{
    struct peer *peer = get_peer(send);
    send->is_unmatched = false;
    TAILQ_REMOVE(&peer->unmatched, send, queue);
    peer->unmatched_count--;
    if (send->is_rendezvous)
        creek_end_background_work();
}

void creek_mpi_post_eager_send(struct request *send)
{
    bool is_synchronous = send->mode == MODE_SYNCHRONOUS;
    if (is_synchronous)
        add_unmatched(send, false);
    post_data(send, make_envelope(send, PACKET_EAGER), is_synchronous ? CREEK_CONFIRMABLE : 0);
}

/* Adds the credit that the peer has returned, if that could matter, and then tests it. */
static bool refresh_credit(struct peer *peer, size_t length)
{
    if (length <= CREEK_MPI_EAGER_LIMIT && !has_credit(peer, length)) {
        uint32_t matched_bytes;
        creek_read_side_data(peer->endpoint, &matched_bytes, sizeof matched_bytes);
        peer->credit += matched_bytes - peer->returned_bytes;
        peer->returned_bytes = matched_bytes;
    }
    return has_credit(peer, length);
}

static void dispatch_send(struct peer *peer, struct request *send)
{
    if (refresh_credit(peer, send->buffer.bytes)) {
        peer->credit -= send->buffer.bytes + CREEK_MPI_CREDIT_OVERHEAD;
        creek_mpi_post_eager_send(send);
        return;
    }
    add_unmatched(send, true);
    creek_mpi_post_packet(send, send->entry.key.ue, make_envelope(send, PACKET_RTS),
                          &send->buffer.bytes, sizeof send->buffer.bytes, CREEK_CONTROL);
}

CREEK_IN_REGISTERS __attribute__((noinline)) static void queue_send(struct peer *peer,
                                                                    struct request *send)
{
    peer->sent_count++;
    if (!peer->is_holding && (peer->unmatched_count < CREEK_MPI_MAX_UNMATCHED ||
                              refresh_credit(peer, send->buffer.bytes))) {
        dispatch_send(peer, send);
        return;
    }
    add_event(send);
    TAILQ_INSERT_TAIL(&peer->held, send, queue);
    if (!peer->is_holding) {
        peer->is_holding = true;
        creek_mpi_notify(send->entry.key.ue, PACKET_THROTTLED, 0, 0);
    }
}

CREEK_IN_REGISTERS void creek_mpi_start_send(struct request *send)
{
    const struct match_key *key = &send->entry.key;
    struct peer *peer = get_peer(send);
    enum creek_status status = CREEK_NO_RESOURCE;
    send->number = peer->sent_count;
    if (get_transport_flags(send) == 0)
        status = try_eager_send(peer, send->buffer.address, send->buffer.bytes, key->context,
                                key->tag, send->mode == MODE_SYNCHRONOUS ? CREEK_CONFIRMABLE : 0);
    if (status == CREEK_IN_PROGRESS)
        creek_mpi_post_eager_send(send);
    else if (status == CREEK_NO_RESOURCE)
        queue_send(peer, send);
}

/* Dispatches the held messages up to the one with `last_number`. */
static void release_held(struct peer *peer, uint32_t last_number)
{
    while (peer->is_holding && (int32_t)(last_number - TAILQ_FIRST(&peer->held)->number) >= 0) {
        struct request *send = TAILQ_FIRST(&peer->held);
        TAILQ_REMOVE(&peer->held, send, queue);
        peer->is_holding = !TAILQ_EMPTY(&peer->held);
        dispatch_send(peer, send);
        count_event(send);
    }
}

void creek_mpi_cancel_send(struct request *send)
{
    release_held(get_peer(send), send->number);
    add_event(send);
    creek_mpi_notify(send->entry.key.ue, PACKET_CANCEL, send->number, (uint32_t)send->handle);
}

/* Ends the wait for a match of the message with `number`, if it has one. A rendezvous goes on with
 * its data, to the `receive` handle, unless that is MPI_REQUEST_NULL. */
static void end_unmatched(struct peer *peer, uint32_t number, uint32_t receive)
{
    struct request *send = TAILQ_FIRST(&peer->unmatched);
    while (send != NULL && send->number != number)
        send = TAILQ_NEXT(send, queue);
    if (send == NULL)
        return;
    creek_mpi_remove_unmatched(send);
    if (send->is_rendezvous && receive != MPI_REQUEST_NULL)
        post_data(send, (struct creek_envelope){{PACKET_DATA, receive}}, 0);
    count_event(send);
}

void creek_mpi_handle_answer(int ue, enum packet_kind kind, uint32_t number, uint32_t handle)
{
    struct peer *peer = &creek_mpi_peers[ue];
    if (kind == PACKET_CTS) {
        end_unmatched(peer, number, handle);
    } else if (kind != PACKET_RESUME) {
        struct request *send = find_request((MPI_Request)handle, IS_ACTIVE);
        if (kind == PACKET_CANCEL_ACK) {
            creek_mpi_set_empty_status(send, MPI_ANY_SOURCE, true);
            end_unmatched(peer, number, MPI_REQUEST_NULL);
        }
        count_event(send);
    } else if (peer->is_holding) {
        release_held(peer, TAILQ_FIRST(&peer->held)->number + CREEK_MPI_HELD_BATCH - 1);
        if (peer->is_holding)
            creek_mpi_notify(ue, PACKET_THROTTLED, 0, 0);
    }
}
