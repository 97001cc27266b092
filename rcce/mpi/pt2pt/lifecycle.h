/* A request from its allocation to its recycling, for the files of this directory. */
#ifndef RCCE_MPI_LIFECYCLE_H
#define RCCE_MPI_LIFECYCLE_H

#include "rcce/mpi/pt2pt/protocol.h"

/* Requests are recycled with their handles, since malloc costs as much as a short message. */
struct request_pool {
    struct request *first_free;
    struct handles handles;
} __attribute__((aligned(CREEK_LINE_BYTES)));

extern struct request_pool creek_mpi_request_pool;

void creek_mpi_grow_request_pool(void) __attribute__((cold));

/* Makes a request for `length` contiguous bytes, with nothing pending. */
__attribute__((always_inline)) static inline struct request *
make_request(struct comm *comm, enum mode mode, uint8_t flags, struct match_key key,
             const void *data, size_t length)
{
    if (__builtin_expect(creek_mpi_request_pool.first_free == NULL, 0))
        creek_mpi_grow_request_pool();
    struct request *request = creek_mpi_request_pool.first_free;
    creek_mpi_request_pool.first_free = TAILQ_NEXT(request, queue);
    creek_prefetch_word(request);
    request->entry.key = key;
    request->mode = mode;
    request->flags = flags;
    request->comm = comm;
    request->buffer.address = (char *)data;
    request->buffer.type = NULL;
    request->buffer.bytes = length;
    comm->references++;
    return request;
}

/* Progress outlasts MPI_Finalize, after which find_comm fails, in a program that also uses RCCE. */
static inline struct request *make_internal_request(enum mode mode, uint8_t flags, void *data,
                                                    size_t length)
{
    return make_request(creek_mpi.comms.objects[0], mode, flags, (struct match_key){}, data,
                        length);
}

static inline void recycle_request(struct request *request)
{
    request->flags = 0;
    TAILQ_NEXT(request, queue) = creek_mpi_request_pool.first_free;
    creek_mpi_request_pool.first_free = request;
    if (__builtin_expect(request->buffer.type != NULL, 0))
        release_type(request->buffer.type);
    release_comm(request->comm);
}

/* Ends a complete request's activity, and frees it unless it is persistent. */
static inline void retire_request(struct request *request)
{
    if (request->flags & IS_PERSISTENT)
        request->flags = IS_OWNED | IS_PERSISTENT;
    else
        recycle_request(request);
}

static inline struct request *get_request(const struct creek_request *core)
{
    return (struct request *)((const char *)core - offsetof(struct request, operation));
}

static inline bool is_complete(const struct request *request)
{
    return creek_is_complete(&request->operation.request);
}

static inline void add_event(struct request *request)
{
    request->operation.request.pending_count++;
}

static inline void count_event(struct request *request)
{
    creek_count_event(&request->operation.request);
}

/* Gives `request` a status without a message. */
void creek_mpi_set_empty_status(struct request *request, int source, bool is_cancelled);

/* Stores the status of a complete request, except for MPI_ERROR. */
static inline void store_status(const struct request *request, MPI_Status *status)
{
    const struct match_key *key = &request->entry.key;
    if (status == MPI_STATUS_IGNORE)
        return;
    if (request->flags & HAS_STATUS) {
        const MPI_Status *own = &request->status;
        set_status(status, own->MPI_SOURCE, own->MPI_TAG, own->creek_bytes);
        status->creek_cancelled = own->creek_cancelled;
    } else if (request->mode == MODE_RECEIVE) {
        set_status(status, request->comm->peers.rank_of[key->ue], key->tag, request->buffer.bytes);
    } else {
        set_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    }
}

/* What a failed request passes to its error handler. */
enum report { REPORT_ERROR, REPORT_ERROR_IN_STATUS, REPORT_NOTHING };

/* Stores the status of a complete request and returns its error. With `is_last`, an external
 * request's `release` runs too. */
int creek_mpi_get_result(struct request *request, MPI_Status *status, bool is_last,
                         enum report report);

/* Waits, stores the status, reports any error, and frees the request unless it is persistent. */
int creek_mpi_finish(struct request *request, MPI_Status *status, enum report report);

/* Starts a send or receive, and disowns it. `callback` runs once it is complete. */
void creek_mpi_post(struct request *request, creek_mpi_callback *callback, void *argument);

/* Makes progress until nothing moves, or for a bounded number of rounds. */
void creek_mpi_poll(void);

/* The wait of a receive or probe with this `key`, or of a send. */
struct creek_wait creek_mpi_describe_wait(const struct match_key *key,
                                          enum creek_direction direction);
/* One round of `wait`, with most attention on `ue`, which may be MPI_ANY_SOURCE. */
void creek_mpi_wait_on_peer(struct creek_wait *wait, int ue);

/* The program's arguments */

/* Returns NULL unless the request of `handle` has all of `flags`. */
static inline struct request *find_request(MPI_Request handle, uint8_t flags)
{
    struct request *request = find_handle(&creek_mpi_request_pool.handles, FIRST_REQUEST, handle);
    return request != NULL && (request->flags & flags) == flags ? request : NULL;
}

#define FIND_REQUEST(object, handle)                                                               \
    struct request *const object = find_request(handle, IS_OWNED);                                 \
    REQUIRE_HANDLE((object) != NULL, handle, MPI_ERR_REQUEST, "request")

/* Inline forms of ENTER_COMM and ENTER, which also reject an interrupt handler. */
#define ENTER_MESSAGE_CALL(comm, handle)                                                           \
    creek_enter_call(CALL_NAME);                                                                   \
    ENTER_COMM(comm, handle)
#define ENTER_REQUEST_CALL()                                                                       \
    (creek_enter_call(CALL_NAME),                                                                  \
     __builtin_expect(creek_mpi.phase == RUNNING, 1) ? (void)0 : ENTER(),                          \
     creek_mpi.error_comm = NULL)

/* Whether a message's arguments need no further check: a contiguous built-in type, no wildcard.
 * An empty message may have any address. */
__attribute__((always_inline)) static inline bool is_fast_path(const void *buf, int count,
                                                               MPI_Datatype datatype, int rank,
                                                               int tag, const struct comm *comm)
{
    return __builtin_expect((is_builtin_buffer(buf, count, datatype) ||
                             (count == 0 && is_builtin_buffer(comm, 1, datatype))) &&
                                (unsigned)rank < (unsigned)comm->peers.size && tag >= 0,
                            1);
}

/* Checks `rank` and `tag`. Only a receive may use wildcards. */
static inline int find_route(struct route *route, const struct comm *comm, int rank, int tag,
                             bool is_receive)
{
    if (!is_receive || tag != MPI_ANY_TAG)
        REQUIRE_NOT_NEGATIVE(tag, MPI_ERR_TAG);
    *route = (struct route){rank, USER_CONTEXT_OFFSET, tag};
    if (rank == MPI_PROC_NULL || (is_receive && rank == MPI_ANY_SOURCE))
        return MPI_SUCCESS;
    REQUIRE_RANK(rank, comm->peers.size, MPI_ERR_RANK);
    route->ue = comm->peers.ue[rank];
    return MPI_SUCCESS;
}

/* Checks a call's arguments, and makes its inactive request. */
int creek_mpi_prepare_request(struct request **request, enum mode mode, const void *buf, int count,
                              MPI_Datatype datatype, int rank, int tag, struct comm *comm);

#endif
