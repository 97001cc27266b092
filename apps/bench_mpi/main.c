/* Times MPI's calls in the cases that bench_rcce has, so that the two compare cell by cell. */
#include "../bench_rcce/workload.h"

#include <mpi.h>

#define MESSAGE w->in, (int)w->bytes, MPI_BYTE

static void receive_from(const struct workload *w, int source)
{
    MPI_Recv(MESSAGE, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

ROUND_TRIPS(send_recv, MPI_Send(MESSAGE, w->partner, 0, MPI_COMM_WORLD),
            receive_from(w, w->partner))
ROUND_TRIPS(any_source, MPI_Send(MESSAGE, w->partner, 0, MPI_COMM_WORLD),
            receive_from(w, MPI_ANY_SOURCE))
ONCE(barrier, MPI_Barrier(MPI_COMM_WORLD))
ONCE(bcast, MPI_Bcast(MESSAGE, ROOT, MPI_COMM_WORLD))
ONCE(allreduce, MPI_Allreduce(w->in, w->out, w->doubles, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD))

static const struct creek_bench benches[] = {
    PINGPONG("pingpong/MPI_Send", send_recv),
    PINGPONG("anysource/MPI_Recv", any_source),
    BARRIER("barrier/MPI_Barrier", barrier),
    BROADCAST("bcast/MPI_Bcast", bcast),
    REDUCTION("allreduce/MPI_Allreduce", allreduce, check_allreduce),
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int status = creek_bench_main(argc, argv, benches, COUNT_OF(benches));
    MPI_Finalize();
    return status;
}
