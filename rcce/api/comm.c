/* A communicator is only a list of members, so there is no limit to their number. */
#include "rcce/api/call.h"

int RCCE_comm_split(int (*color)(int ue, void *context), void *context, RCCE_COMM *comm)
{
    CREEK_ENTER();
    if (comm == NULL || color == NULL)
        return creek_report_error(RCCE_ERROR_COMM_UNDEFINED);
    if (RCCE_NP == 0)
        return creek_report_error(RCCE_ERROR_COMM_INITIALIZED);
    /* This is a barrier too: Intel's call synchronises, and programs may rely on that. */
    creek_release_teams(&creek_world_group);
    int my_color = color(RCCE_IAM, context);
    int size = 0;
    for (int ue = 0; ue < RCCE_NP; ue++) {
        if (ue == RCCE_IAM)
            comm->my_rank = size;
        if (ue == RCCE_IAM || color(ue, context) == my_color)
            comm->member[size++] = ue;
    }
    comm->size = size;
    comm->initialized = RCCE_COMM_INITIALIZED;
    return RCCE_SUCCESS;
}

int RCCE_comm_free(RCCE_COMM *comm)
{
    if (comm == NULL)
        return creek_report_error(RCCE_ERROR_COMM_UNDEFINED);
    if (comm->initialized != RCCE_COMM_INITIALIZED)
        return creek_report_error(RCCE_ERROR_COMM_INITIALIZED);
    comm->initialized = RCCE_COMM_NOT_INITIALIZED;
    return RCCE_SUCCESS;
}

static int return_value(const RCCE_COMM *comm, int value, int *result)
{
    struct creek_group group;
    if (!creek_get_group_from_copy(comm, &group))
        return creek_report_error(RCCE_ERROR_COMM_INITIALIZED);
    if (result == NULL)
        return creek_report_error(RCCE_ERROR_VAL_UNDEFINED);
    *result = value;
    return RCCE_SUCCESS;
}

int RCCE_comm_size(RCCE_COMM comm, int *size)
{
    return return_value(&comm, comm.size, size);
}

int RCCE_comm_rank(RCCE_COMM comm, int *rank)
{
    return return_value(&comm, comm.my_rank, rank);
}
