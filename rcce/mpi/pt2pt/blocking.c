/* The blocking sends and receives. A message that the transport can move at once takes no request;
 * whatever is unusual or wrong about a call is left to the general path. */
#include "rcce/mpi/pt2pt/lifecycle.h"

/* For a short non-contiguous message. Blocking calls do not nest. */
static char scratch[CREEK_MPI_SCRATCH_BYTES] __attribute__((aligned(CREEK_LINE_BYTES)));

__attribute__((noinline)) static int run_request(struct request *request, MPI_Status *status)
{
    request->flags |= IS_BLOCKING;
    creek_mpi_start(request);
    return creek_mpi_finish(request, status, REPORT_ERROR);
}

/* A standard send that waits, if at all, only for the receiver to be in the library. */
CREEK_IN_REGISTERS __attribute__((noinline)) static bool
send_eagerly(struct peer *peer, const void *data, size_t length, uint32_t context, int tag,
             bool is_blocking)
{
    enum creek_status status =
        try_eager_send(peer, data, length, context, tag, is_blocking ? CREEK_BLOCKING : 0);
    if (status == CREEK_IN_PROGRESS)
        creek_finish_send(peer->endpoint);
    return status != CREEK_NO_RESOURCE;
}

int creek_mpi_send(struct comm *comm, const struct buffer *buffer, struct route route)
{
    if (route.ue == MPI_PROC_NULL)
        return MPI_SUCCESS;
    struct buffer packed = *buffer;
    if (!is_contiguous(buffer) && buffer->bytes <= sizeof scratch) {
        packed = make_byte_buffer(scratch, buffer->bytes);
        creek_mpi_pack(buffer, scratch);
    }
    if (is_contiguous(&packed) &&
        send_eagerly(&creek_mpi_peers[route.ue], get_data_address(&packed), packed.bytes,
                     comm->contexts[route.ue] | route.context_offset, route.tag, true))
        return MPI_SUCCESS;
    return run_request(creek_mpi_create_message_request(comm, MODE_STANDARD, &packed, route),
                       MPI_STATUS_IGNORE);
}

/* With noipa this and check_and_receive take over their callers' arguments where those lie, so the
 * fast paths need not save them. */
__attribute__((noipa)) static int check_and_send(const void *buf, int count, MPI_Datatype datatype,
                                                 int dest, int tag, MPI_Comm handle)
{
    struct comm *comm = find_comm(handle);
    struct buffer buffer;
    struct route route;
    TRY(creek_mpi_describe_buffer(&buffer, buf, count, datatype));
    TRY(find_route(&route, comm, dest, tag, false));
    return creek_mpi_send(comm, &buffer, route);
}

MPI_CALL(MPI_Send, const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
         MPI_Comm handle)
{
    ENTER_MESSAGE_CALL(comm, handle);
    if (is_fast_path(buf, count, datatype, dest, tag, comm)) {
        size_t length = get_builtin_bytes(count, datatype);
        struct target target = comm->targets[dest];
        if (length <= CREEK_ENVELOPED_INLINE_BYTES
                ? try_short_send(target.peer, buf, length, target.context, tag)
                : send_eagerly(target.peer, buf, length, target.context, tag, true))
            return MPI_SUCCESS;
    }
    return check_and_send(buf, count, datatype, dest, tag, handle);
}

MPI_CALL(MPI_Rsend, const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
         MPI_Comm handle)
{
    ENTER_MESSAGE_CALL(comm, handle);
    return check_and_send(buf, count, datatype, dest, tag, handle);
}

MPI_CALL(MPI_Ssend, const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
         MPI_Comm handle)
{
    ENTER_MESSAGE_CALL(comm, handle);
    enum creek_status status = CREEK_NO_RESOURCE;
    if (is_fast_path(buf, count, datatype, dest, tag, comm)) {
        struct target target = comm->targets[dest];
        status = try_eager_send(target.peer, buf, get_builtin_bytes(count, datatype),
                                target.context, tag, CREEK_CONFIRMABLE | CREEK_BLOCKING);
        if (status == CREEK_IN_PROGRESS && creek_poll_confirmation(target.peer->endpoint))
            return MPI_SUCCESS;
    }
    struct request *send;
    TRY(creek_mpi_prepare_request(&send, MODE_SYNCHRONOUS, buf, count, datatype, dest, tag, comm));
    if (status == CREEK_NO_RESOURCE)
        return run_request(send, MPI_STATUS_IGNORE);
    send->number = comm->targets[dest].peer->sent_count - 1;
    creek_mpi_post_eager_send(send);
    return creek_mpi_finish(send, MPI_STATUS_IGNORE, REPORT_ERROR);
}

/* Receives without a request, if the next message for `pattern` is eager and fits. */
__attribute__((always_inline)) static inline bool receive_any_length(const struct comm *comm,
                                                                     void *data, size_t capacity,
                                                                     struct match_key pattern,
                                                                     MPI_Status *status)
{
    struct message *message =
        TAILQ_EMPTY(get_unexpected_queue(pattern.ue)) ? NULL : creek_mpi_find_unexpected(&pattern);
    if (message != NULL)
        return creek_mpi_take_message(message, data, capacity, comm, status);
    struct creek_endpoint *endpoint = probe_mailbox(comm, &pattern, true, status);
    if (endpoint == NULL)
        return false;
    struct peer *peer = &creek_mpi_peers[creek_get_peer(endpoint)];
    size_t length = creek_get_message_length(endpoint);
    if (length > capacity)
        return false;
    creek_confirm_message(endpoint);
    /* Counted first: progress may handle the next message as a stream ends. */
    peer->received_count++;
    if (!creek_try_consume_message(endpoint, data))
        creek_consume_stream(endpoint, data);
    return_credit(peer, length);
    return true;
}

/* Receives the next message of `peer`, whose rank is `source`, if it is just as described. */
__attribute__((always_inline)) static inline bool receive_exactly(struct peer *peer, void *data,
                                                                  size_t length, uint32_t context,
                                                                  int source, int tag,
                                                                  MPI_Status *status)
{
    if (__builtin_expect(!has_no_posted_receive(peer) || !TAILQ_EMPTY(&peer->unexpected) ||
                             creek_has_queued_receive(peer->endpoint),
                         0))
        return false;
    /* Set while there is time: any other outcome sets the status anew. */
    set_status(status, source, tag, length);
    return try_eager_receive(peer, data, length, context, tag);
}

static int receive_message(struct comm *comm, const struct buffer *buffer, struct route route,
                           MPI_Status *status)
{
    bool is_packed = !is_contiguous(buffer);
    MPI_Status own_status;
    if (is_packed && status == MPI_STATUS_IGNORE)
        status = &own_status;
    char *data = is_packed ? scratch : get_data_address(buffer);
    struct match_key key = {route.ue, comm->context | route.context_offset, route.tag};
    bool is_received = route.ue != MPI_PROC_NULL &&
                       (!is_packed || buffer->bytes <= sizeof scratch) &&
                       ((route.ue != MPI_ANY_SOURCE &&
                         receive_exactly(&creek_mpi_peers[key.ue], data, buffer->bytes, key.context,
                                         comm->peers.rank_of[key.ue], key.tag, status)) ||
                        receive_any_length(comm, data, buffer->bytes, key, status));
    if (!is_received)
        return run_request(creek_mpi_create_message_request(comm, MODE_RECEIVE, buffer, route),
                           status);
    if (is_packed)
        creek_mpi_unpack(buffer, scratch, status->creek_bytes);
    return MPI_SUCCESS;
}

__attribute__((noipa)) static int check_and_receive(void *buf, int count, MPI_Datatype datatype,
                                                    int source, int tag, MPI_Comm handle,
                                                    MPI_Status *status)
{
    struct comm *comm = find_comm(handle);
    struct buffer buffer;
    struct route route;
    TRY(find_route(&route, comm, source, tag, true));
    if (is_builtin_buffer(buf, count, datatype) && source != MPI_PROC_NULL &&
        receive_any_length(comm, buf, get_builtin_bytes(count, datatype),
                           (struct match_key){route.ue, comm->context, tag}, status))
        return MPI_SUCCESS;
    TRY(creek_mpi_describe_buffer(&buffer, buf, count, datatype));
    return receive_message(comm, &buffer, route, status);
}

MPI_CALL(MPI_Recv, void *buf, int count, MPI_Datatype datatype, int source, int tag,
         MPI_Comm handle, MPI_Status *status)
{
    ENTER_MESSAGE_CALL(comm, handle);
    if (is_fast_path(buf, count, datatype, source, tag, comm) &&
        receive_exactly(comm->targets[source].peer, buf, get_builtin_bytes(count, datatype),
                        comm->context, source, tag, status))
        return MPI_SUCCESS;
    return check_and_receive(buf, count, datatype, source, tag, handle, status);
}

int creek_mpi_sendrecv(struct comm *comm, const struct buffer *send_buffer,
                       struct route destination, const struct buffer *receive_buffer,
                       struct route source, MPI_Status *status)
{
    if (destination.ue == MPI_PROC_NULL ||
        (is_contiguous(send_buffer) && send_buffer->bytes <= CREEK_MPI_SENDRECV_BYTES &&
         send_eagerly(
             &creek_mpi_peers[destination.ue], get_data_address(send_buffer), send_buffer->bytes,
             comm->contexts[destination.ue] | destination.context_offset, destination.tag, false)))
        return receive_message(comm, receive_buffer, source, status);
    struct request *send =
        creek_mpi_create_message_request(comm, MODE_STANDARD, send_buffer, destination);
    creek_mpi_start(send);
    int error = receive_message(comm, receive_buffer, source, status);
    creek_mpi_finish(send, MPI_STATUS_IGNORE, REPORT_ERROR);
    return error;
}

MPI_CALL(MPI_Sendrecv, const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest,
         int sendtag, void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
         MPI_Comm handle, MPI_Status *status)
{
    ENTER_MESSAGE_CALL(comm, handle);
    struct buffer send_buffer;
    struct buffer receive_buffer;
    struct route to;
    struct route from;
    TRY(creek_mpi_describe_buffer(&send_buffer, sendbuf, sendcount, sendtype));
    TRY(creek_mpi_describe_buffer(&receive_buffer, recvbuf, recvcount, recvtype));
    TRY(find_route(&to, comm, dest, sendtag, false));
    TRY(find_route(&from, comm, source, recvtag, true));
    return creek_mpi_sendrecv(comm, &send_buffer, to, &receive_buffer, from, status);
}
