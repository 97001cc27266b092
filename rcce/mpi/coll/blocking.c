/* The blocking collectives' entry points. */
#include "rcce/mpi/coll/schedule.h"

static int run_blocking(struct collective *call)
{
    if (call->run == NULL || call->comm->inter || !call->run(call))
        creek_mpi_run_blocking_schedule(call);
    const struct creek_truncation *truncation = &call->truncation;
    REQUIRE(truncation->sent_bytes == 0, MPI_ERR_TRUNCATE,
            "rank %d sent %zu bytes, but the receive has a capacity of only %zu", truncation->rank,
            truncation->sent_bytes, truncation->capacity);
    return MPI_SUCCESS;
}

#define RUN_CHECKED(check)                                                                         \
    struct collective call[1];                                                                     \
    begin_call(call, comm);                                                                        \
    TRY(check);                                                                                    \
    return run_blocking(call)

#define COLLECTIVE(blocking, nonblocking, persistent, parameters, check)                           \
    MPI_CALL(blocking, LEADING parameters MPI_Comm handle)                                         \
    {                                                                                              \
        ENTER_COMM(comm, handle);                                                                  \
        RUN_CHECKED(check);                                                                        \
    }
/* These have a fast path below, and leave all else to run_any_NAME. */
#define FAST_COLLECTIVE(blocking, nonblocking, persistent, parameters, check)                      \
    __attribute__((noinline)) static int run_any_##blocking(LEADING parameters struct comm *comm)  \
    {                                                                                              \
        RUN_CHECKED(check);                                                                        \
    }
#include "rcce/mpi/coll/calls.h"

MPI_CALL(MPI_Barrier, MPI_Comm handle)
{
    /* Looking the handle up costs enough for some core to miss a poll. */
    if (handle == MPI_COMM_WORLD && creek_mpi.phase == RUNNING && creek_world_group.team != NULL) {
        ENTER_ANY_TIME();
        creek_run_chip_barrier();
        return MPI_SUCCESS;
    }
    ENTER_COMM(comm, handle);
    if (comm->inter)
        return run_any_MPI_Barrier(comm);
    creek_barrier(&comm->members);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Bcast, void *buf, int count, MPI_Datatype datatype, int root, MPI_Comm handle)
{
    ENTER_COMM(comm, handle);
    if (!is_builtin_buffer(buf, count, datatype) || comm->inter ||
        (unsigned)root >= (unsigned)comm->members.size)
        return run_any_MPI_Bcast(buf, count, datatype, root, comm);
    creek_broadcast(&comm->members, buf, get_builtin_bytes(count, datatype), root);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Allreduce, const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
         MPI_Op op, MPI_Comm handle)
{
    ENTER_COMM(comm, handle);
    const struct creek_reduction *shared = NULL;
    if (is_builtin_buffer(recvbuf, count, datatype) && sendbuf != NULL && sendbuf != recvbuf &&
        !comm->inter)
        shared = find_shared_reduction(op, find_type(datatype)->number);
    if (shared == NULL)
        return run_any_MPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
    creek_reduce(&comm->members, sendbuf == MPI_IN_PLACE ? recvbuf : sendbuf, recvbuf,
                 (size_t)count, shared, CREEK_ALL_RANKS);
    return MPI_SUCCESS;
}
