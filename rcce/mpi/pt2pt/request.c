/* A request's life cycle. */
#include "rcce/mpi/pt2pt/lifecycle.h"

static_assert(offsetof(struct request, comm) == 2 * CREEK_LINE_BYTES &&
              offsetof(struct request, status) == 3 * CREEK_LINE_BYTES);

#define REQUESTS_PER_SLAB 16

CREEK_HOT_PAGE struct request_pool creek_mpi_request_pool;

struct request *creek_mpi_create_message_request(struct comm *comm, enum mode mode,
                                                 const struct buffer *buffer, struct route route)
{
    uint32_t context =
        mode == MODE_RECEIVE || route.ue < 0 ? comm->context : comm->contexts[route.ue];
    struct match_key key = {route.ue, context | route.context_offset, route.tag};
    struct request *request =
        make_request(comm, mode, IS_OWNED, key, get_data_address(buffer), buffer->bytes);
    if (!is_contiguous(buffer)) {
        request->buffer = *buffer;
        request->copy = mode == MODE_RECEIVE ? creek_mpi_unpack_piece : creek_mpi_pack_piece;
        buffer->type->references++;
    }
    return request;
}

static int get_error(const struct request *request)
{
    return request->flags & MAY_FAIL ? request->status.MPI_ERROR : MPI_SUCCESS;
}

static int release_state(struct request *request)
{
    return request->mode == MODE_EXTERNAL && request->operations->release != NULL
               ? request->operations->release(request)
               : MPI_SUCCESS;
}

int creek_mpi_release_request(struct request *request)
{
    request->flags &= (uint8_t)~IS_OWNED;
    if (!is_complete(request))
        return MPI_SUCCESS;
    bool has_callback = (request->flags & HAS_CALLBACK) != 0;
    int error = has_callback ? get_error(request) : release_state(request);
    recycle_request(request);
    if (has_callback)
        request->callback(request->state, error);
    return error;
}

CREEK_IN_REGISTERS static void complete_request(struct creek_request *core)
{
    struct request *request = get_request(core);
    if (request->is_unmatched) /* its ack has confirmed it */
        creek_mpi_remove_unmatched(request);
    if ((request->flags & IS_OWNED) == 0)
        creek_mpi_release_request(request);
}

struct creek_wait creek_mpi_describe_wait(const struct match_key *key,
                                          enum creek_direction direction)
{
    /* Only the program's own messages mean anything to its user. */
    bool is_internal = key->context % (1U << CONTEXT_INDEX_SHIFT) != USER_CONTEXT_OFFSET;
    struct creek_wait wait = creek_wait_on(key->ue, is_internal ? CREEK_COLLECTIVE : direction);
    if (!is_internal)
        wait.tag = key->tag;
    return wait;
}

static struct creek_wait describe_request(const struct creek_request *core)
{
    const struct request *request = get_request(core);
    if (request->mode != MODE_EXTERNAL)
        return creek_mpi_describe_wait(&request->entry.key,
                                       request->mode == MODE_RECEIVE ? CREEK_FROM : CREEK_TO);
    struct creek_wait wait = creek_wait_on(CREEK_ANY_PEER, CREEK_COLLECTIVE);
    const struct comm *comm = request->comm;
    for (int rank = 0; rank < comm->local.size; rank++)
        wait.wait_for_set |= 1ULL << comm->local.ue[rank];
    for (int rank = 0; comm->inter && rank < comm->peers.size; rank++)
        wait.wait_for_set |= 1ULL << comm->peers.ue[rank];
    return wait;
}

void creek_mpi_wait_on_peer(struct creek_wait *wait, int ue)
{
    if (ue == MPI_ANY_SOURCE)
        creek_wait_on_channel(wait, CREEK_CHANNEL_MPI);
    else
        creek_wait_on_endpoint(wait, creek_mpi_peers[ue].endpoint,
                               is_only_source(&creek_mpi_peers[ue]));
}

static void advance_request(struct creek_request *core, struct creek_wait *wait)
{
    const struct request *request = get_request(core);
    if (request->mode == MODE_EXTERNAL)
        creek_wait_step(wait);
    else if (request->mode == MODE_RECEIVE && (request->flags & IS_POSTED) == 0)
        creek_mpi_wait_on_peer(wait, request->matched_ue);
    else
        creek_mpi_wait_on_peer(wait, request->entry.key.ue);
}

static bool cancel_request(struct creek_request *core)
{
    struct request *request = get_request(core);
    if (request->flags & IS_POSTED) {
        creek_mpi_dequeue_posted(request);
        creek_mpi_set_empty_status(request, MPI_ANY_SOURCE, true);
        count_event(request);
    } else if (request->mode == MODE_RECEIVE || request->entry.key.ue == MPI_PROC_NULL) {
        return false;
    } else {
        creek_mpi_cancel_send(request);
    }
    return true;
}

void creek_mpi_grow_request_pool(void)
{
    static const struct creek_request_kind kind = {complete_request, describe_request,
                                                   advance_request, cancel_request};
    struct request_pool *pool = &creek_mpi_request_pool;
    struct request *slab = creek_mpi_allocate_aligned(REQUESTS_PER_SLAB * sizeof *slab);
    for (struct request *request = slab + REQUESTS_PER_SLAB; request-- != slab;) {
        creek_prefetch(request);
        request->handle = creek_mpi_add_handle(&pool->handles, FIRST_REQUEST, request);
        request->flags = 0;
        request->is_unmatched = false;
        request->operation.request = (struct creek_request){&kind, 0};
        TAILQ_NEXT(request, queue) = pool->first_free;
        pool->first_free = request;
    }
}

void creek_mpi_set_empty_status(struct request *request, int source, bool is_cancelled)
{
    request->flags |= HAS_STATUS;
    set_status(&request->status, source, MPI_ANY_TAG, 0);
    request->status.MPI_ERROR = MPI_SUCCESS;
    request->status.creek_cancelled = is_cancelled;
}

CREEK_IN_REGISTERS int creek_mpi_start(struct request *request)
{
    CREEK_ASSERT((request->flags & IS_ACTIVE) == 0 && is_complete(request));
    request->flags |= IS_ACTIVE;
    if (request->entry.key.ue == MPI_PROC_NULL) {
        creek_mpi_set_empty_status(request, MPI_PROC_NULL, false);
    } else if (request->mode == MODE_RECEIVE) {
        creek_mpi_start_receive(request);
    } else if (request->mode == MODE_BUFFERED) {
        return creek_mpi_start_buffered(request);
    } else if (request->mode != MODE_EXTERNAL) {
        creek_mpi_start_send(request);
    } else {
        creek_mpi_set_empty_status(request, MPI_ANY_SOURCE, false);
        request->flags |= MAY_FAIL;
        add_event(request);
        if (request->flags & IS_PERSISTENT)
            return request->operations->start(request);
    }
    return MPI_SUCCESS;
}

struct request *creek_mpi_create_request(struct comm *comm,
                                         const struct request_operations *operations, void *state)
{
    static const struct request_operations no_operations;
    struct request *request =
        make_request(comm != NULL ? comm : find_comm(MPI_COMM_WORLD), MODE_EXTERNAL, IS_OWNED,
                     (struct match_key){.ue = MPI_ANY_SOURCE}, NULL, 0);
    request->operations = operations != NULL ? operations : &no_operations;
    request->state = state;
    if (request->operations->start != NULL)
        request->flags |= IS_PERSISTENT;
    else
        creek_mpi_start(request);
    return request;
}

struct request *creek_mpi_create_complete_request(struct comm *comm)
{
    return make_request(comm, MODE_STANDARD, IS_OWNED | IS_ACTIVE,
                        (struct match_key){.ue = MPI_PROC_NULL}, NULL, 0);
}

int creek_mpi_complete_request(struct request *request, int error)
{
    bool is_owned = (request->flags & IS_OWNED) != 0;
    request->status.MPI_ERROR = error;
    request->flags |= IS_OWNED;
    count_event(request);
    return is_owned ? MPI_SUCCESS : creek_mpi_release_request(request);
}

void creek_mpi_post(struct request *request, creek_mpi_callback *callback, void *argument)
{
    creek_mpi_start(request);
    request->callback = callback;
    request->state = argument;
    request->flags |= HAS_CALLBACK;
    creek_mpi_release_request(request);
}

void creek_mpi_post_send(struct comm *comm, const struct buffer *buffer, struct route route,
                         creek_mpi_callback *callback, void *argument)
{
    creek_mpi_post(creek_mpi_create_message_request(comm, MODE_STANDARD, buffer, route), callback,
                   argument);
}

void creek_mpi_post_receive(struct comm *comm, const struct buffer *buffer, struct route route,
                            creek_mpi_callback *callback, void *argument)
{
    creek_mpi_post(creek_mpi_create_message_request(comm, MODE_RECEIVE, buffer, route), callback,
                   argument);
}

int creek_mpi_get_result(struct request *request, MPI_Status *status, bool is_last,
                         enum report report)
{
    int error = get_error(request);
    if (request->mode == MODE_EXTERNAL && request->operations->query != NULL) {
        int query_error = request->operations->query(request, &request->status);
        request->status.MPI_ERROR = error;
        error = query_error != MPI_SUCCESS ? query_error : error;
    }
    store_status(request, status);
    int release_error = is_last ? release_state(request) : MPI_SUCCESS;
    error = error != MPI_SUCCESS ? error : release_error;
    if (error == MPI_SUCCESS || report == REPORT_NOTHING)
        return error;
    int code = report == REPORT_ERROR ? error : MPI_ERR_IN_STATUS;
    creek_mpi.error_comm = request->comm;
    if (request->mode == MODE_RECEIVE)
        creek_mpi_report_error(
            code, "rank %d sent %zu bytes, but the receive has a capacity of only %zu",
            request->status.MPI_SOURCE, request->sent_bytes, request->buffer.bytes);
    else
        creek_mpi_report_error(code, "the request's operation failed");
    return error;
}

CREEK_IN_REGISTERS void creek_mpi_wait_request(struct request *request)
{
    request->flags |= IS_BLOCKING;
    creek_wait_request(&request->operation.request);
}

int creek_mpi_finish(struct request *request, MPI_Status *status, enum report report)
{
    creek_mpi_wait_request(request);
    int error =
        creek_mpi_get_result(request, status, (request->flags & IS_PERSISTENT) == 0, report);
    retire_request(request);
    return error;
}

/* A round takes one packet, and a flood must not keep the caller here. */
void creek_mpi_poll(void)
{
    for (int round = 0; round < creek_layout.ue_count; round++) {
        uint32_t activity = creek_core.activity;
        creek_progress();
        if (creek_core.activity == activity)
            return;
    }
}

int creek_mpi_prepare_request(struct request **request, enum mode mode, const void *buf, int count,
                              MPI_Datatype datatype, int rank, int tag, struct comm *comm)
{
    struct buffer buffer;
    struct route route;
    TRY(creek_mpi_describe_buffer(&buffer, buf, count, datatype));
    TRY(find_route(&route, comm, rank, tag, mode == MODE_RECEIVE));
    *request = creek_mpi_create_message_request(comm, mode, &buffer, route);
    return MPI_SUCCESS;
}
