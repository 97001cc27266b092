/* Erroneous uses of MPI's collectives that end the run. The argument selects one. */
#include "tests/mpi/support/world.h"

int main(int, char **argv)
{
    init_world();
    MPI_Comm copy = duplicate_comm(WORLD);
    int value = world_rank;
    if (strcmp(argv[1], "communicator") == 0) {
        /* The ranks order two broadcasts on different communicators differently. */
        MPI_Bcast(&value, 1, MPI_INT, 0, world_rank == 0 ? WORLD : copy);
        MPI_Bcast(&value, 1, MPI_INT, 0, world_rank == 0 ? copy : WORLD);
    } else if (world_rank == 0) {
        /* The other ranks never start this barrier. */
        MPI_Request request;
        MPI_Ibarrier(strcmp(argv[1], "world") == 0 ? WORLD : copy, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return MPI_Finalize();
}
