/* Contiguous buffers of one predefined type skip the general checks and the datatype iterator. */
#include "rcce/mpi/rma/transfer.h"

MPI_CALL(MPI_Put, const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
         int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
         MPI_Win win)
{
    ENTER_WINDOW(window, win);
    if (matches_target(origin_addr, origin_count, origin_datatype, target_count, target_datatype) &&
        try_copy(window, origin_addr, NULL, TARGET_ARGUMENTS))
        return MPI_SUCCESS;
    return creek_mpi_start_transfer(window, &(struct transfer){PUT_ARGUMENTS});
}

MPI_CALL(MPI_Get, void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
         int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
         MPI_Win win)
{
    ENTER_WINDOW(window, win);
    if (matches_target(origin_addr, origin_count, origin_datatype, target_count, target_datatype) &&
        try_copy(window, NULL, origin_addr, TARGET_ARGUMENTS))
        return MPI_SUCCESS;
    return creek_mpi_start_transfer(window, &(struct transfer){GET_ARGUMENTS});
}
