/* For trace_test.sh: messages of each kind, enough for credit to be returned, and a kernel, in an
 * MPI program on two cores. */
#include "tests/check.h"

#include <creekbed/kernel.h>
#include <mpi.h>

static char data[300000];

static void add_index(size_t gid, int *sum)
{
    *sum += (int)gid;
}

int main(int argc, char **argv)
{
    static const int sizes[] = {8, 500, 60000, 60000, 60000, sizeof data};
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (rank == 0)
            MPI_Send(data, sizes[i], MPI_CHAR, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(data, sizes[i], MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank == 1)
        MPI_Ssend(data, 4, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(data, 4, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);

    int sum = 0;
    struct creek_kernel kernel = {.function = CREEK_KERNEL(add_index),
                                  .arguments = {CREEK_REDUCTION(sum, RCCE_SUM)}};
    creek_kernel_run(&kernel, 10, NULL);
    CHECK_EQUAL(sum, 45);
    MPI_Finalize();
    return 0;
}
