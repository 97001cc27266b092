/* Probes, and receives of the messages that matched probes return. */
#include "rcce/mpi/pt2pt/lifecycle.h"

static struct handles messages;

/* Returns NULL only unless `is_blocking`. */
static struct message *wait_for_unexpected(const struct match_key *pattern, bool is_blocking)
{
    struct message *message = creek_mpi_find_unexpected(pattern);
    if (message == NULL && !is_blocking) {
        creek_mpi_poll();
        return creek_mpi_find_unexpected(pattern);
    }
    for (struct creek_wait wait = creek_mpi_describe_wait(pattern, CREEK_FROM); message == NULL;
         message = creek_mpi_find_unexpected(pattern))
        for (uint32_t activity = creek_core.activity; creek_core.activity == activity;)
            creek_mpi_wait_on_peer(&wait, pattern->ue);
    return message;
}

/* A null `flag` blocks. Unless `handle` is null, it takes the message out of matching. */
static int run_probe(struct comm *comm, int source, int tag, int *flag, MPI_Message *handle,
                     MPI_Status *status)
{
    struct route route;
    TRY(find_route(&route, comm, source, tag, true));
    bool is_blocking = flag == NULL;
    if (!is_blocking)
        *flag = true;
    if (route.ue == MPI_PROC_NULL) {
        set_status(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
        if (handle != NULL)
            *handle = MPI_MESSAGE_NO_PROC;
        return MPI_SUCCESS;
    }
    if (creek_core.background_count != 0)
        creek_progress();
    struct match_key pattern = {route.ue, comm->context, tag};
    struct message *message = creek_mpi_find_unexpected(&pattern);
    if (message == NULL) {
        struct creek_endpoint *endpoint = probe_mailbox(comm, &pattern, is_blocking, status);
        if (endpoint != NULL && handle == NULL)
            return MPI_SUCCESS;
        if (endpoint != NULL)
            creek_deliver_message(endpoint);
        message = wait_for_unexpected(&pattern, is_blocking);
    }
    if (!is_blocking)
        *flag = message != NULL;
    if (message == NULL)
        return MPI_SUCCESS;
    const struct match_key *key = &message->entry.key;
    set_status(status, comm->peers.rank_of[key->ue], key->tag, message->length);
    if (handle != NULL) {
        creek_mpi_dequeue_unexpected(message);
        message->comm = comm;
        comm->references++;
        *handle = creek_mpi_add_handle(&messages, FIRST_MESSAGE, message);
    }
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Probe, int source, int tag, MPI_Comm handle, MPI_Status *status)
{
    ENTER_MESSAGE_CALL(comm, handle);
    return run_probe(comm, source, tag, NULL, NULL, status);
}

MPI_CALL(MPI_Iprobe, int source, int tag, MPI_Comm handle, int *flag, MPI_Status *status)
{
    ENTER_MESSAGE_CALL(comm, handle);
    REQUIRE_POINTER(flag);
    return run_probe(comm, source, tag, flag, NULL, status);
}

MPI_CALL(MPI_Mprobe, int source, int tag, MPI_Comm handle, MPI_Message *message, MPI_Status *status)
{
    ENTER_MESSAGE_CALL(comm, handle);
    REQUIRE_POINTER(message);
    return run_probe(comm, source, tag, NULL, message, status);
}

MPI_CALL(MPI_Improbe, int source, int tag, MPI_Comm handle, int *flag, MPI_Message *message,
         MPI_Status *status)
{
    ENTER_MESSAGE_CALL(comm, handle);
    REQUIRE_POINTER(flag);
    REQUIRE_POINTER(message);
    *message = MPI_MESSAGE_NULL;
    return run_probe(comm, source, tag, flag, message, status);
}

static void remove_message_handle(MPI_Message *handle, struct comm *comm)
{
    creek_mpi_remove_handle(&messages, FIRST_MESSAGE, *handle);
    release_comm(comm);
    *handle = MPI_MESSAGE_NULL;
}

static int start_matched_receive(struct request **receive, void *buf, int count,
                                 MPI_Datatype datatype, MPI_Message *handle)
{
    REQUIRE_POINTER(handle);
    struct message *message = find_handle(&messages, FIRST_MESSAGE, *handle);
    REQUIRE_HANDLE(message != NULL || *handle == MPI_MESSAGE_NO_PROC, *handle, MPI_ERR_REQUEST,
                   "message");
    struct comm *comm = message != NULL ? message->comm : find_comm(MPI_COMM_WORLD);
    creek_mpi.error_comm = comm;
    TRY(creek_mpi_prepare_request(receive, MODE_RECEIVE, buf, count, datatype,
                                  message != NULL ? MPI_ANY_SOURCE : MPI_PROC_NULL, MPI_ANY_TAG,
                                  comm));
    if (message == NULL) {
        *handle = MPI_MESSAGE_NULL;
        return creek_mpi_start(*receive);
    }
    remove_message_handle(handle, comm);
    (*receive)->entry.key = message->entry.key;
    (*receive)->flags |= IS_ACTIVE;
    creek_mpi_accept_message(*receive, message);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Mrecv, void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
         MPI_Status *status)
{
    ENTER_REQUEST_CALL();
    REQUIRE_POINTER(message);
    struct message *found = find_handle(&messages, FIRST_MESSAGE, *message);
    struct comm *comm = found != NULL ? found->comm : NULL;
    if (found != NULL && is_builtin_buffer(buf, count, datatype) &&
        creek_mpi_take_message(found, buf, get_builtin_bytes(count, datatype), comm, status)) {
        remove_message_handle(message, comm);
        return MPI_SUCCESS;
    }
    struct request *receive;
    TRY(start_matched_receive(&receive, buf, count, datatype, message));
    return creek_mpi_finish(receive, status, REPORT_ERROR);
}

MPI_CALL(MPI_Imrecv, void *buf, int count, MPI_Datatype datatype, MPI_Message *message,
         MPI_Request *request)
{
    ENTER_REQUEST_CALL();
    REQUIRE_POINTER(request);
    struct request *receive;
    TRY(start_matched_receive(&receive, buf, count, datatype, message));
    *request = receive->handle;
    return MPI_SUCCESS;
}
