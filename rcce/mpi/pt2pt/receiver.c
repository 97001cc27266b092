/* The receiver's half of protocol.h. */
#include "rcce/mpi/pt2pt/lifecycle.h"

#include <stdlib.h>
#include <string.h>

/* Messages with up to this much data share one size, and are recycled. */
#define SHORT_MESSAGE_BYTES 64u

static struct message *free_messages;

static struct message *allocate_message(size_t length)
{
    struct message *message = free_messages;
    if (length <= SHORT_MESSAGE_BYTES && message != NULL)
        free_messages = TAILQ_NEXT(message, from_peer);
    else
        message = creek_mpi_allocate(sizeof *message + MAX(length, SHORT_MESSAGE_BYTES));
    creek_prefetch_range((char *)message, sizeof *message);
    return message;
}

static void free_message(struct message *message)
{
    if (message->length > SHORT_MESSAGE_BYTES && !message->is_rendezvous) {
        free(message);
        return;
    }
    TAILQ_NEXT(message, from_peer) = free_messages;
    free_messages = message;
}

void creek_mpi_unpack_piece(struct creek_request *core, size_t offset, char *packed, size_t length)
{
    const struct buffer *buffer = &get_request(core)->buffer;
    if (offset >= buffer->bytes)
        return;
    length = MIN(length, buffer->bytes - offset);
    if (buffer->type != NULL)
        creek_mpi_unpack_range(buffer, offset, packed, length);
    else
        memcpy(buffer->address + offset, packed, length);
}

static creek_copy_function *get_copy_function(const struct request *receive)
{
    return receive->buffer.type != NULL ? receive->copy : creek_mpi_unpack_piece;
}

static void deliver_message(struct request *receive, struct message *message)
{
    get_copy_function(receive)(&receive->operation.request, 0, message->data, message->length);
    free_message(message);
}

static void end_arrival(void *argument, int)
{
    struct message *message = argument;
    struct request *receive = message->receive;
    message->is_arriving = false;
    if (receive != NULL) {
        deliver_message(receive, message);
        count_event(receive);
    }
}

/* Reads the packet that has arrived at `endpoint`, which is the pending event of `receive`. */
static inline void read_data(struct creek_endpoint *endpoint, struct request *receive)
{
    struct creek_message_operation *operation = &receive->operation;
    uint32_t flags = get_transport_flags(receive) | (receive->flags & MAY_FAIL ? CREEK_PACKED : 0);
    if ((flags & CREEK_PACKED) == 0 &&
        creek_try_consume_message(endpoint, receive->buffer.address)) {
        count_event(receive);
        return;
    }
    creek_prefetch(&operation->data);
    if (flags & CREEK_PACKED)
        operation->copy = get_copy_function(receive);
    else
        operation->data = receive->buffer.address;
    operation->length = CREEK_ANY_LENGTH;
    operation->flags = flags;
    creek_post_receive(endpoint, operation);
}

/* Consumes a control packet, and returns its payload. */
static uint32_t read_word(struct creek_endpoint *endpoint)
{
    uint32_t word = 0;
    creek_try_consume_message(endpoint, &word);
    creek_record_no_message();
    return word;
}

static inline void record_match(struct request *receive, const struct match_key *key, size_t length)
{
    set_status(&receive->status, receive->comm->peers.rank_of[key->ue], key->tag,
               MIN(length, receive->buffer.bytes));
    receive->flags |= HAS_STATUS;
    receive->matched_ue = key->ue;
    if (length > receive->buffer.bytes) {
        receive->flags |= MAY_FAIL;
        receive->status.MPI_ERROR = MPI_ERR_TRUNCATE;
        receive->sent_bytes = length;
    }
}

static void send_cts(struct request *receive, uint32_t number)
{
    creek_mpi_post_packet(receive, receive->matched_ue,
                          (struct creek_envelope){{PACKET_CTS, number}}, &receive->handle,
                          sizeof receive->handle, CREEK_CONTROL);
}

static void store_unexpected(struct creek_endpoint *endpoint, const struct match_key *key,
                             uint32_t number, size_t length, bool is_rendezvous)
{
    struct message *message = allocate_message(is_rendezvous ? 0 : length);
    message->entry.key = *key;
    message->number = number;
    message->comm = NULL;
    message->length = length;
    message->is_rendezvous = is_rendezvous;
    message->is_synchronous = creek_is_message_synchronous(endpoint);
    creek_mpi_enqueue_unexpected(message);
    message->is_arriving = !is_rendezvous && !creek_try_consume_message(endpoint, message->data);
    if (!message->is_arriving)
        return;
    message->receive = NULL;
    struct request *reader =
        make_internal_request(MODE_RECEIVE, HAS_CALLBACK, message->data, length);
    reader->callback = end_arrival;
    reader->state = message;
    add_event(reader);
    read_data(endpoint, reader);
}

static void handle_message(struct peer *peer, const struct match_key *key, bool is_rendezvous)
{
    struct creek_endpoint *endpoint = peer->endpoint;
    uint32_t number = peer->received_count++;
    size_t length = is_rendezvous ? read_word(endpoint) : creek_get_message_length(endpoint);
    struct request *receive = creek_mpi_match_posted(key);
    if (receive == NULL) {
        store_unexpected(endpoint, key, number, length, is_rendezvous);
        return;
    }
    record_match(receive, key, length);
    if (is_rendezvous) {
        send_cts(receive, number);
        return;
    }
    creek_confirm_message(endpoint);
    read_data(endpoint, receive);
    return_credit(peer, length);
}

__attribute__((cold)) static void handle_cancel(int ue, uint32_t number, uint32_t handle)
{
    struct peer *peer = &creek_mpi_peers[ue];
    struct message *message = TAILQ_FIRST(&peer->unexpected);
    while (message != NULL && message->number != number)
        message = TAILQ_NEXT(message, from_peer);
    enum packet_kind answer = message != NULL ? PACKET_CANCEL_ACK : PACKET_CANCEL_NACK;
    if (message != NULL) {
        if (!message->is_rendezvous)
            return_credit(peer, message->length);
        creek_mpi_dequeue_unexpected(message);
        free_message(message);
    }
    creek_mpi_notify(ue, answer, number, handle);
}

void creek_mpi_handle_packet(struct creek_endpoint *endpoint)
{
    int ue = creek_get_peer(endpoint);
    struct creek_envelope envelope = creek_get_envelope(endpoint);
    enum packet_kind kind = envelope.word[0] & CONTEXT_KIND_MASK;
    if (kind <= PACKET_RTS) {
        struct match_key key = {ue, envelope.word[0] & ~CONTEXT_KIND_MASK, (int)envelope.word[1]};
        handle_message(&creek_mpi_peers[ue], &key, kind == PACKET_RTS);
    } else if (kind == PACKET_DATA) {
        read_data(endpoint, find_request((MPI_Request)envelope.word[1], IS_ACTIVE));
    } else {
        uint32_t payload = read_word(endpoint);
        if (kind == PACKET_CANCEL)
            handle_cancel(ue, envelope.word[1], payload);
        else if (kind == PACKET_THROTTLED)
            creek_mpi_record_throttled(ue);
        else
            creek_mpi_handle_answer(ue, kind, envelope.word[1], payload);
    }
}

CREEK_IN_REGISTERS bool creek_mpi_take_message(struct message *message, void *data, size_t capacity,
                                               const struct comm *comm, MPI_Status *status)
{
    const struct match_key *key = &message->entry.key;
    struct peer *peer = &creek_mpi_peers[key->ue];
    if (message->is_rendezvous || message->is_synchronous || message->length > capacity ||
        message->is_arriving)
        return false;
    if (message->comm == NULL)
        creek_mpi_dequeue_unexpected(message);
    set_status(status, comm->peers.rank_of[key->ue], key->tag, message->length);
    return_credit(peer, message->length);
    memcpy(data, message->data, message->length);
    free_message(message);
    return true;
}

void creek_mpi_accept_message(struct request *receive, struct message *message)
{
    struct peer *peer = &creek_mpi_peers[message->entry.key.ue];
    uint32_t number = message->number;
    bool needs_cts = message->is_rendezvous || message->is_synchronous;
    record_match(receive, &message->entry.key, message->length);
    if (message->is_rendezvous) {
        add_event(receive);
        free_message(message);
    } else {
        return_credit(peer, message->length);
        if (message->is_arriving) {
            add_event(receive);
            message->receive = receive;
        } else {
            deliver_message(receive, message);
        }
    }
    if (needs_cts)
        send_cts(receive, number);
}

CREEK_IN_REGISTERS __attribute__((noinline)) static bool accept_unexpected(struct request *receive)
{
    struct message *message = creek_mpi_find_unexpected(&receive->entry.key);
    if (message == NULL)
        return false;
    creek_mpi_dequeue_unexpected(message);
    creek_mpi_accept_message(receive, message);
    return true;
}

CREEK_IN_REGISTERS void creek_mpi_start_receive(struct request *receive)
{
    struct matching *matching = &creek_mpi_matching;
    if ((!TAILQ_EMPTY(&matching->unexpected) || matching->throttled_count != 0) &&
        accept_unexpected(receive))
        return;
    receive->operation.request.pending_count = 1;
    receive->flags |= IS_POSTED;
    receive->number = matching->next_posted_number++;
    count_posted(&receive->entry.key, 1);
    insert_entry(&matching->posted, &receive->entry);
}

CREEK_IN_REGISTERS bool creek_mpi_receive_posted(struct request *receive, uint8_t flags)
{
    struct match_table *posted = &creek_mpi_matching.posted;
    const struct match_key *key = &receive->entry.key;
    struct match_entry **bucket = get_bucket(posted, key);
    /* No older receive could match the message. */
    if (creek_mpi_matching.wildcard_count != 0 || (*bucket)->next != &receive->entry ||
        receive->buffer.type != NULL)
        return false;
    struct peer *peer = &creek_mpi_peers[key->ue];
    if (creek_has_queued_receive(peer->endpoint))
        return false;
    receive->flags |= flags;
    if (!try_eager_receive(peer, receive->buffer.address, receive->buffer.bytes, key->context,
                           key->tag)) {
        if (creek_poll_message(peer->endpoint, creek_get_poll_count(is_only_source(peer))))
            creek_deliver_message(peer->endpoint);
        return is_complete(receive) && (receive->flags & MAY_FAIL) == 0;
    }
    remove_from_bucket(posted, bucket, &receive->entry);
    peer->posted_count--;
    receive->flags &= (uint8_t)~IS_POSTED;
    receive->operation.request.pending_count = 0;
    return true;
}

CREEK_IN_REGISTERS bool creek_mpi_poll_source(struct request *request)
{
    if ((request->flags & (IS_POSTED | IS_OWNED)) != (IS_POSTED | IS_OWNED) ||
        request->entry.key.ue == MPI_ANY_SOURCE)
        return false;
    struct creek_endpoint *endpoint = creek_mpi_peers[request->entry.key.ue].endpoint;
    if (!creek_poll_message(endpoint, 1))
        return true;
    if (!creek_mpi_receive_posted(request, 0))
        creek_deliver_message(endpoint);
    return false;
}
