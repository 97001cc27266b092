/* MPI's requests, and the messages that the library's other modules send. */
#ifndef RCCE_MPI_REQUEST_H
#define RCCE_MPI_REQUEST_H

#include "rcce/mpi/comm/comm.h"
#include "rcce/mpi/datatype/datatype.h"
#include "rcce/mpi/pt2pt/match_table.h"
#include "rcce/transport/transport.h"

#include <sys/queue.h>

/* Where a message goes, or where a receive takes it from. */
struct route {
    int ue; /* or MPI_PROC_NULL or MPI_ANY_SOURCE */
    uint32_t context_offset;
    int tag;
};

enum mode : uint8_t { MODE_RECEIVE, MODE_EXTERNAL, MODE_STANDARD, MODE_SYNCHRONOUS, MODE_BUFFERED };

struct request;

/* How a request behaves that another module completes. Each function is optional. */
struct request_operations {
    int (*start)(struct request *request); /* makes the request persistent */
    int (*query)(struct request *request, MPI_Status *status);
    int (*cancel)(struct request *request);
    int (*release)(struct request *request); /* once it is both complete and freed */
};

/* `error` has not been reported. The function may post messages, but must not wait. */
typedef void creek_mpi_callback(void *argument, int error);

enum request_flag : uint32_t {
    IS_OWNED = 1 << 0,  /* by the program or by a call; otherwise it is recycled once complete */
    IS_ACTIVE = 1 << 1, /* started, and not yet reported complete */
    IS_PERSISTENT = 1 << 2,
    IS_BLOCKING = 1 << 3, /* its owner is waiting for it */
    IS_POSTED = 1 << 4,
    MAY_FAIL = 1 << 5,   /* status.MPI_ERROR is valid: it is external, or a truncated receive */
    HAS_STATUS = 1 << 6, /* otherwise a receive's message was just as the request describes it */
    HAS_CALLBACK = 1 << 7,
};

/* A short message touches only the first and the third cache line. */
struct request {
    struct match_entry entry;
    MPI_Request handle;
    enum mode mode;
    uint8_t flags;
    bool is_unmatched; /* is in the queue of that name */
    bool is_rendezvous;
    struct creek_message_operation operation;

    struct comm *comm;
    struct buffer buffer; /* with a null `type` if it is contiguous */
    uint32_t number;      /* of a message among its sender's; of a posted receive among all */
    TAILQ_ENTRY(request) queue;

    MPI_Status status;
    int matched_ue;
    size_t sent_bytes;         /* of the message that a receive has truncated */
    creek_copy_function *copy; /* for a buffer that is not contiguous */
    const struct request_operations *operations;
    creek_mpi_callback *callback;
    void *state;
} __attribute__((aligned(CREEK_LINE_BYTES)));

/* Makes a request that is pending until creek_mpi_complete_request, or an inactive one if it is
 * persistent. `comm` and `operations` may be NULL. */
struct request *creek_mpi_create_request(struct comm *comm,
                                         const struct request_operations *operations, void *state);
struct request *creek_mpi_create_complete_request(struct comm *comm);
/* Returns the result of `release`, if that has run. */
int creek_mpi_complete_request(struct request *request, int error);

/* Makes an inactive send or receive. It refers to `comm` and the datatype until it is recycled. */
struct request *creek_mpi_create_message_request(struct comm *comm, enum mode mode,
                                                 const struct buffer *buffer, struct route route);
/* Fails only for a buffered send or an external request. */
CREEK_IN_REGISTERS int creek_mpi_start(struct request *request);

CREEK_IN_REGISTERS void creek_mpi_wait_request(struct request *request);

/* Ends the caller's ownership; the request still completes. Returns the result of `release`. */
int creek_mpi_release_request(struct request *request);

/* Each starts an internal message. `callback` may run before the function returns. */
void creek_mpi_post_send(struct comm *comm, const struct buffer *buffer, struct route route,
                         creek_mpi_callback *callback, void *argument);
void creek_mpi_post_receive(struct comm *comm, const struct buffer *buffer, struct route route,
                            creek_mpi_callback *callback, void *argument);

/* Each blocks. */
int creek_mpi_send(struct comm *comm, const struct buffer *buffer, struct route route);
int creek_mpi_sendrecv(struct comm *comm, const struct buffer *send_buffer,
                       struct route destination, const struct buffer *receive_buffer,
                       struct route source, MPI_Status *status);

/* Leaves MPI_ERROR as it is. */
static inline void set_status(MPI_Status *status, int source, int tag, size_t bytes)
{
    if (status != MPI_STATUS_IGNORE) {
        creek_prefetch(status);
        creek_prefetch(&status->creek_bytes);
        status->MPI_SOURCE = source;
        status->MPI_TAG = tag;
        status->creek_cancelled = false;
        status->creek_bytes = bytes;
    }
}

#endif
