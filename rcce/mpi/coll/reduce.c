/* The reductions and scans. Operands are combined in the order of their ranks, unless the operation
 * commutes. call->send holds the whole vector, and call->receive what this member gets. */
#include "rcce/mpi/coll/schedule.h"

#include <limits.h>

/* Whether rcce/coll can take the elements of `type`: short ones that lie side by side. */
static bool has_whole_elements(const struct datatype *type)
{
    return type->number != NOT_A_NUMBER || (is_contiguous_type(type, 2) && type->true_lb == 0 &&
                                            type->size - 1 < CREEK_MAX_ELEMENT_BYTES);
}

static bool run_reduce(struct collective *call)
{
    creek_reduce(call->group, call->send.first.address, call->receive.first.address,
                 (size_t)call->send.first.count, &call->operation.reduction, call->root);
    return true;
}

static int get_result_count(const struct collective *call, int rank)
{
    return call->receive.counts != NULL ? call->receive.counts[rank] : call->receive.first.count;
}

static bool run_reduce_scatter(struct collective *call)
{
    int counts[CREEK_MAX_CORES];
    creek_prefetch_array(counts, (size_t)call->group->size * sizeof *counts);
    for (int rank = 0; rank < call->group->size; rank++)
        counts[rank] = get_result_count(call, rank);
    creek_reduce_scatter(call->group, call->send.first.address, call->receive.first.address, counts,
                         &call->operation.reduction);
    return true;
}

static bool run_scan(struct collective *call)
{
    creek_scan(call->group, call->send.first.address, call->receive.first.address,
               (size_t)call->send.first.count, &call->operation.reduction, call->is_inclusive);
    return true;
}

/* Adds a reduction in the local group, up a binomial tree. Returns where rank 0 has the result. */
static struct buffer add_local_reduction(struct schedule *schedule, const struct collective *call)
{
    const struct creek_group *group = call->group;
    struct buffer partial = call->send.first;
    if (has_whole_elements(partial.type) && creek_mpi_may_block(schedule)) {
        struct buffer result =
            group->rank == 0 ? creek_mpi_add_scratch(schedule, partial) : partial;
        creek_reduce(group, partial.address, result.address, (size_t)partial.count,
                     &call->operation.reduction, 0);
        return result;
    }
    struct buffer scratch[2];
    int distance = 1;
    for (int child = 0; (group->rank & distance) == 0 && distance < group->size; distance *= 2) {
        if (group->rank + distance >= group->size)
            continue;
        if (child < 2)
            scratch[child] = creek_mpi_add_scratch(schedule, partial);
        struct buffer higher = scratch[child++ % 2];
        creek_mpi_add_receive(schedule, higher, group->ue[group->rank + distance]);
        creek_mpi_add_fence(schedule);
        creek_mpi_add_reduction(schedule, partial, higher);
        partial = higher;
    }
    if (group->rank != 0) {
        creek_mpi_add_send(schedule, partial, group->ue[group->rank - distance]);
        creek_mpi_add_fence(schedule);
    }
    return partial;
}

/* Reduce, allreduce and reduce-scatter. The last is an allreduce, of which each keeps a part. */
static void plan_reduce(struct schedule *schedule, const struct collective *call)
{
    const struct creek_group *group = call->group;
    int leader = call->comm->peers.ue[0];
    struct buffer out = call->receive.first;
    if (call->root == NO_RANK) {
        if (call->is_root)
            creek_mpi_add_receive(schedule, out, leader);
        return;
    }
    struct buffer result = add_local_reduction(schedule, call);
    if (call->root != EVERY_RANK) {
        if (call->is_root && group->rank == 0)
            creek_mpi_add_copy(schedule, out, result);
        else if (call->is_root)
            creek_mpi_add_receive(schedule, out, leader);
        else if (group->rank == 0)
            creek_mpi_add_send(schedule, result, call->comm->peers.ue[call->root]);
        return;
    }
    bool is_scattered = out.count != call->send.first.count;
    struct buffer all = is_scattered ? creek_mpi_add_scratch(schedule, call->send.first) : out;
    if (group->rank == 0 && call->is_across_groups)
        creek_mpi_add_exchange(schedule, result, leader, all, leader);
    else if (group->rank == 0)
        creek_mpi_add_copy(schedule, all, result);
    creek_mpi_add_broadcast(schedule, group, all, 0);
    int first = 0;
    for (int rank = 0; is_scattered && rank < group->rank; rank++)
        first += get_result_count(call, rank);
    creek_mpi_add_copy(schedule, out, get_subbuffer(&all, first, out.count));
}

/* Recursive doubling: each step doubles the run of lower ranks that `partial` covers. */
static void plan_scan(struct schedule *schedule, const struct collective *call)
{
    const struct creek_group *group = call->group;
    struct buffer out = call->receive.first;
    struct buffer partial =
        call->is_inclusive ? out : creek_mpi_add_scratch(schedule, call->send.first);
    struct buffer lower = creek_mpi_add_scratch(schedule, partial);
    creek_mpi_add_copy(schedule, partial, call->send.first);
    for (int distance = 1; distance < group->size; distance *= 2) {
        if (group->rank >= distance)
            creek_mpi_add_receive(schedule, lower, group->ue[group->rank - distance]);
        if (group->rank + distance < group->size)
            creek_mpi_add_send(schedule, partial, group->ue[group->rank + distance]);
        if (group->rank < distance)
            continue;
        creek_mpi_add_fence(schedule);
        if (!call->is_inclusive && distance == 1)
            creek_mpi_add_copy(schedule, out, lower);
        else if (!call->is_inclusive)
            creek_mpi_add_reduction(schedule, lower, out);
        creek_mpi_add_reduction(schedule, lower, partial);
    }
}

int creek_mpi_check_vectors(struct collective *call, const void *sendbuf, int count, void *recvbuf,
                            int result_count, MPI_Datatype datatype, MPI_Op op)
{
    if (!call->comm->inter) {
        REQUIRE_DISTINCT(sendbuf, recvbuf, count);
        if (sendbuf == MPI_IN_PLACE)
            sendbuf = recvbuf;
    }
    call->send.rank = call->receive.rank = EVERY_RANK;
    call->receive.counts = NULL;
    call->is_across_groups = call->comm->inter;
    TRY(creek_mpi_describe_buffer(&call->send.first, sendbuf, count, datatype));
    TRY(creek_mpi_describe_buffer(&call->receive.first, recvbuf, result_count, datatype));
    call->run = has_whole_elements(call->send.first.type) ? run_reduce : NULL;
    call->plan = plan_reduce;
    return creek_mpi_find_operation(&call->operation, op, datatype);
}

int creek_mpi_check_reduce(struct collective *call, const void *sendbuf, void *recvbuf, int count,
                           MPI_Datatype datatype, MPI_Op op, int root)
{
    TRY(creek_mpi_check_root(call, root));
    call->run = NULL;
    call->plan = plan_reduce;
    if (root == MPI_PROC_NULL)
        return MPI_SUCCESS;
    return creek_mpi_check_vectors(call, root == MPI_ROOT ? recvbuf : sendbuf, count,
                                   call->is_root ? recvbuf : NULL, call->is_root ? count : 0,
                                   datatype, op);
}

int creek_mpi_check_reduce_scatter(struct collective *call, const void *sendbuf, void *recvbuf,
                                   const int recvcounts[], int recvcount, MPI_Datatype datatype,
                                   MPI_Op op)
{
    REQUIRE(recvcounts != NULL || recvcount != NO_COUNT, MPI_ERR_ARG, "recvcounts is NULL");
    int total = 0;
    for (int rank = 0; rank < call->group->size; rank++) {
        int count = recvcounts != NULL ? recvcounts[rank] : recvcount;
        REQUIRE((unsigned)count <= (unsigned)(INT_MAX - total), MPI_ERR_COUNT,
                "the count for rank %d is %d: negative, or the sum comes to 2^31 or more", rank,
                count);
        total += count;
    }
    TRY(creek_mpi_check_vectors(call, sendbuf, total, recvbuf,
                                recvcounts != NULL ? recvcounts[call->group->rank] : recvcount,
                                datatype, op));
    call->receive.counts = recvcounts;
    call->run = call->run != NULL ? run_reduce_scatter : NULL;
    return MPI_SUCCESS;
}

int creek_mpi_check_scan(struct collective *call, const void *sendbuf, void *recvbuf, int count,
                         MPI_Datatype datatype, MPI_Op op, bool is_inclusive)
{
    REQUIRE_INTRA(call->comm);
    call->is_inclusive = is_inclusive;
    TRY(creek_mpi_check_vectors(call, sendbuf, count, recvbuf,
                                is_inclusive || call->group->rank != 0 ? count : 0, datatype, op));
    call->run = call->run != NULL ? run_scan : NULL;
    call->plan = plan_scan;
    return MPI_SUCCESS;
}
