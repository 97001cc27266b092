/* What MPI's collectives share. Each call checks its arguments into a struct collective, which then
 * runs on rcce/coll or is planned as a schedule of messages. calls.h lists the calls. */
#ifndef RCCE_MPI_COLLECTIVE_H
#define RCCE_MPI_COLLECTIVE_H

#include "rcce/mpi/coll/operation.h"
#include "rcce/mpi/pt2pt/request.h"

#define EVERY_RANK CREEK_ALL_RANKS
#define NO_RANK    (-2)
#define NO_COUNT   INT32_MIN

#define REQUIRE_DISTINCT(sendbuf, recvbuf, bytes)                                                  \
    REQUIRE((sendbuf) != (recvbuf) || (sendbuf) == MPI_BOTTOM || (bytes) == 0, MPI_ERR_BUFFER,     \
            "sendbuf and recvbuf overlap; use MPI_IN_PLACE")

/* A buffer's arguments, as the program gave them. */
struct blocks {
    enum { ONE, EQUAL, V_VARIANT, W_VARIANT } shape;
    const void *address;
    int count;
    MPI_Datatype datatype;
    const int *counts, *displacements;
    const MPI_Datatype *types;
};

static_assert(sizeof(MPI_Aint) == sizeof(int), "W_BLOCKS takes displacements of either type");

#define ONE_BLOCK(address, count, type)                                                            \
    &(struct blocks){ONE, address, count, type, NULL, NULL, NULL}
#define EQUAL_BLOCKS(address, count, type)                                                         \
    &(struct blocks){EQUAL, address, count, type, NULL, NULL, NULL}
#define V_BLOCKS(address, counts, displacements, type)                                             \
    &(struct blocks){V_VARIANT, address, 0, type, counts, displacements, NULL}
#define W_BLOCKS(address, counts, displacements, types)                                            \
    &(struct blocks){W_VARIANT, address, 0, MPI_BYTE, counts, (const int *)(displacements), types}

/* Where a member keeps its blocks for, or from, its peers. */
struct layout {
    int rank;            /* the only peer, or EVERY_RANK or NO_RANK */
    struct buffer first; /* block 0; with `counts`, as long as the longest */
    MPI_Aint stride;     /* to the next block; 0 if all peers have the same one */
    const int *counts;
    const int *displacements; /* in extents, or in bytes with `types` */
    const MPI_Datatype *types;
};

struct schedule;

struct collective {
    struct comm *comm;
    const struct creek_group *group;
    /* Runs the call on rcce/coll, or returns false on all members if it needs a schedule after
     * all. NULL if it always does. Never called for an inter-communicator. */
    bool (*run)(struct collective *call);
    /* Adds the call's steps to `schedule`. */
    void (*plan)(struct schedule *schedule, const struct collective *call);
    int root; /* a peer, EVERY_RANK, or NO_RANK in the root's group of an inter-communicator */
    bool is_across_groups; /* a reduction on an inter-communicator, unless it is an internal one */
    bool is_root, is_in_place, is_gather, is_v_variant, is_inclusive;
    struct layout send, receive;
    struct operation operation;
    struct creek_truncation truncation;
};

static inline void begin_call(struct collective *call, struct comm *comm)
{
    call->comm = comm;
    call->group = &comm->members;
    call->root = EVERY_RANK;
    call->is_root = true;
    call->send.rank = call->receive.rank = NO_RANK;
    call->receive.types = NULL;
    call->operation.function = NULL;
    call->truncation.sent_bytes = 0;
}

/* Each checks the program's arguments, and stores them in `call`. All but the first also set its
 * functions. creek_mpi_check_exchange serves allgathers and all-to-alls, and creek_mpi_check_rooted
 * gathers and scatters. */
int creek_mpi_check_root(struct collective *call, int root);
int creek_mpi_check_barrier(struct collective *call);
int creek_mpi_check_bcast(struct collective *call, void *buf, int count, MPI_Datatype datatype,
                          int root);
int creek_mpi_check_rooted(struct collective *call, const struct blocks *send,
                           const struct blocks *receive, int root);
int creek_mpi_check_exchange(struct collective *call, const struct blocks *send,
                             const struct blocks *receive);
int creek_mpi_check_neighbors(struct collective *call, const struct blocks *send,
                              const struct blocks *receive);
int creek_mpi_check_vectors(struct collective *call, const void *sendbuf, int count, void *recvbuf,
                            int result_count, MPI_Datatype datatype, MPI_Op op);
int creek_mpi_check_reduce(struct collective *call, const void *sendbuf, void *recvbuf, int count,
                           MPI_Datatype datatype, MPI_Op op, int root);
/* Each rank gets `recvcount`, unless that is NO_COUNT. */
int creek_mpi_check_reduce_scatter(struct collective *call, const void *sendbuf, void *recvbuf,
                                   const int recvcounts[], int recvcount, MPI_Datatype datatype,
                                   MPI_Op op);
int creek_mpi_check_scan(struct collective *call, const void *sendbuf, void *recvbuf, int count,
                         MPI_Datatype datatype, MPI_Op op, bool is_inclusive);

/* Puts a parenthesised parameter list of calls.h ahead of further parameters. */
#define LEADING(...) __VA_ARGS__ __VA_OPT__(, )

/* Checks `blocks`, of which there are `block_count`, and stores them in `layout` for every peer. */
CREEK_IN_REGISTERS int creek_mpi_check_layout(struct layout *layout, const struct blocks *blocks,
                                              int block_count);

static inline bool is_peer(const struct layout *layout, int rank)
{
    return layout->rank == EVERY_RANK || layout->rank == rank;
}

struct buffer creek_mpi_get_block(const struct layout *layout, int index);

/* A layout as rcce/coll takes it. `buffer` points into the rest. */
struct engine_buffer {
    struct creek_buffer buffer;
    struct buffer original; /* of a packed copy; its `type` is NULL if there is no copy */
    struct creek_packer packer;
    struct creek_span spans[CREEK_MAX_CORES];
};

/* Converts `layout`, which has `block_count` blocks. Short non-contiguous data gets a packed
 * copy, which is filled if `is_read`, and on closing unpacked if `is_written`. */
CREEK_IN_REGISTERS void creek_mpi_open_buffer(struct engine_buffer *converted,
                                              const struct layout *layout, int block_count,
                                              bool is_read);
CREEK_IN_REGISTERS void creek_mpi_close_buffer(struct engine_buffer *converted, bool is_written);

/* The route of blocking collectives' messages to or from `ue`. */
static inline struct route make_collective_route(int ue)
{
    return (struct route){ue, COLLECTIVE_CONTEXT_OFFSET, 0};
}

#endif
