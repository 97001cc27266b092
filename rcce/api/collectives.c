/* The collectives of RCCE and iRCCE. */
#include "rcce/api/call.h"
#include "rcce/api/mpb_stores.h"

#include <iRCCE.h>

/* Enters a call that takes `comm` by value, checks that and `root`, and declares their `group`. */
#define ENTER_GROUP(group, comm, root)                                                             \
    CREEK_ENTER();                                                                                 \
    struct creek_group group;                                                                      \
    if (!creek_get_group_from_copy(&(comm), &(group)))                                             \
        return creek_report_error(RCCE_ERROR_COMM_INITIALIZED);                                    \
    if ((unsigned)(root) >= (unsigned)(group).size)                                                \
    return creek_report_error(RCCE_ERROR_ID)

static inline int run_barrier(const RCCE_COMM *comm)
{
    struct creek_group group;
    if (creek_program_uses_mpb_space())
        creek_push_partial_line();
    if (__builtin_expect(
            comm == &RCCE_COMM_WORLD && comm->size == RCCE_NP && creek_world_group.team != NULL, 1))
        creek_run_chip_barrier();
    else if (creek_get_group(comm, &group))
        creek_barrier(&group);
    else
        return RCCE_error_return(RCCE_debug_synch, RCCE_ERROR_COMM_UNDEFINED);
    return RCCE_SUCCESS;
}

int RCCE_barrier(RCCE_COMM *comm)
{
    CREEK_ENTER();
    return run_barrier(comm);
}

int iRCCE_barrier(RCCE_COMM *comm)
{
    CREEK_ENTER();
    return run_barrier(comm != NULL ? comm : &RCCE_COMM_WORLD);
}

int RCCE_bcast(char *data, size_t bytes, int root, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, root);
    creek_broadcast(&group, data, bytes, root);
    return RCCE_SUCCESS;
}

int iRCCE_bcast(char *data, size_t bytes, int root, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, root);
    creek_broadcast(&group, data, bytes, root);
    return RCCE_SUCCESS;
}

int RCCE_scatter(char *in, char *out, size_t bytes, int root, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, root);
    creek_scatter(&group, in, out, bytes, root);
    return RCCE_SUCCESS;
}

int RCCE_gather(char *in, char *out, size_t bytes, int root, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, root);
    creek_gather(&group, in, out, bytes, root);
    return RCCE_SUCCESS;
}

int RCCE_allgather(char *in, char *out, size_t bytes, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, 0);
    creek_allgather(&group, in, out, bytes);
    return RCCE_SUCCESS;
}

int RCCE_alltoall(char *in, char *out, size_t bytes, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, 0);
    size_t total = bytes * (size_t)group.size;
    if (in < out + total && out < in + total)
        return creek_report_error(RCCE_ERROR_DATA_OVERLAP);
    creek_scatter(&group, in, out, bytes, CREEK_ALL_RANKS);
    return RCCE_SUCCESS;
}

/* Checks `type`, `op` and the `minimum_count` of the call's counts, and sets `reduction`. */
static inline int check_reduction(int type, int op, int minimum_count,
                                  const struct creek_reduction **reduction)
{
    static const uint8_t numbers[] = {CREEK_INT32, CREEK_INT32, CREEK_FLOAT, CREEK_DOUBLE};
    unsigned operation = (unsigned)op - RCCE_OP_BASE;
    unsigned number = (unsigned)type - RCCE_TYPE_BASE;
    if (operation >= RCCE_NUM_OPS)
        return creek_report_error(RCCE_ERROR_ILLEGAL_OP);
    if (number >= sizeof numbers)
        return creek_report_error(RCCE_ERROR_ILLEGAL_TYPE);
    *reduction = &creek_operations[numbers[number]][operation];
    return minimum_count < 0 ? creek_report_error(RCCE_ERROR_MESSAGE_LENGTH) : RCCE_SUCCESS;
}

int RCCE_reduce(char *in, char *out, int count, int type, int op, int root, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, root);
    const struct creek_reduction *reduction = NULL;
    int error = check_reduction(type, op, count, &reduction);
    if (error == RCCE_SUCCESS)
        creek_reduce(&group, in, out, (size_t)count, reduction, root);
    return error;
}

int RCCE_allreduce(char *in, char *out, int count, int type, int op, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, 0);
    const struct creek_reduction *reduction = NULL;
    int error = check_reduction(type, op, count, &reduction);
    if (error == RCCE_SUCCESS)
        creek_reduce(&group, in, out, (size_t)count, reduction, CREEK_ALL_RANKS);
    return error;
}

int RCCE_reduce_scatter(char *in, char *out, int *counts, int type, int op, RCCE_COMM comm)
{
    ENTER_GROUP(group, comm, 0);
    int minimum_count = counts == NULL ? -1 : 0;
    for (int rank = 0; counts != NULL && rank < group.size; rank++)
        minimum_count = MIN(minimum_count, counts[rank]);
    const struct creek_reduction *reduction = NULL;
    int error = check_reduction(type, op, minimum_count, &reduction);
    if (error == RCCE_SUCCESS)
        creek_reduce_scatter(&group, in, out, counts, reduction);
    return error;
}
