/* Replies to master.c. With the argument "crash" it then crashes. */
#include "tests/check.h"

#include <RCCE.h>
#include <mpi.h>
#include <string.h>

static int *volatile null_pointer;

static __attribute__((noinline)) void crash_worker(void)
{
    *null_pointer = 1; /* crash */
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    RCCE_init(&argc, &argv);
    printf("worker is UE %d with <%s> and ROLE=%s\n", RCCE_ue(), argc > 1 ? argv[1] : "",
           getenv("ROLE") ?: "");
    int master_ue = -1;
    int *program_index = NULL;
    int has_attribute = 0;
    MPI_Recv(&master_ue, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, (void *)&program_index, &has_attribute);
    CHECK(has_attribute);
    RCCE_send((char *)program_index, sizeof *program_index, master_ue);
    if (argc > 1 && strcmp(argv[1], "crash") == 0)
        crash_worker();
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
