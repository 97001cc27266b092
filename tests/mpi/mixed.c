/* MPI and RCCE in one program, with a profiler's wrapper round MPI_Send. */
#include "tests/mpi/support/world.h"

#include <RCCE.h>

static int sends;

int MPI_Send(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm)
{
    sends++;
    return PMPI_Send(buf, count, datatype, dest, tag, comm);
}

int main(int argc, char **argv)
{
    static int local[20000], remote[COUNT_OF(local)];
    int provided;
    RCCE_init(&argc, &argv);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    CHECK(provided == MPI_THREAD_FUNNELED && argc == 2 && strcmp(argv[1], "plain") == 0);
    world_rank = get_rank(WORLD);
    CHECK_EQUAL(world_rank, RCCE_ue());

    /* Rank 1's receive goes on while it waits in RCCE for what follows the send. */
    int word = world_rank;
    if (world_rank == 0) {
        local[COUNT_OF(local) - 1] = 5;
        MPI_Send(local, COUNT_OF(local), MPI_INT, 1, 0, WORLD);
        RCCE_send((char *)&word, sizeof word, 1);
    } else if (world_rank == 1) {
        MPI_Request request;
        MPI_Irecv(remote, COUNT_OF(remote), MPI_INT, 0, 0, WORLD, &request);
        RCCE_recv((char *)&word, sizeof word, 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK(word == 0 && remote[COUNT_OF(remote) - 1] == 5);
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
    MPI_Scan(&world_rank, &word, 1, MPI_INT, MPI_SUM, WORLD);
    CHECK_EQUAL(word, world_rank * (world_rank + 1) / 2);
    CHECK_EQUAL(sends, world_rank == 0);
    MPI_Finalize();
    return RCCE_finalize();
}
