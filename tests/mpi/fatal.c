/* Abnormal terminations; the argument selects one. */
#include "tests/mpi/support/world.h"

int main(int argc, char **argv)
{
    CHECK(argc >= 2);
    if (strcmp(argv[1], "early") == 0)
        get_rank(WORLD);
    init_world();
    if (strcmp(argv[1], "rank") == 0)
        send_int(0, world_size, 0, WORLD);
    if (strcmp(argv[1], "abort") == 0 && world_rank == 1)
        MPI_Abort(WORLD, (int)strtol(argv[2], NULL, 10));
    if (strcmp(argv[1], "deadlock") == 0 && world_rank == 0)
        receive_int(1, 5, WORLD);
    if (strcmp(argv[1], "deadlock") == 0)
        MPI_Ssend(&world_rank, 1, MPI_INT, 0, 6, WORLD);
    if (strcmp(argv[1], "abort") == 0)
        while (MPI_Wtime() >= 0) /* until the abort stops this core */
            continue;
    MPI_Finalize();
    return MPI_Barrier(WORLD);
}
