/* The first program of a job; worker.c is the other. It asks each worker for its program index. */
#include "tests/check.h"

#include <RCCE.h>
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    RCCE_init(&argc, &argv);
    printf("master is UE %d with <%s> and ROLE=%s\n", RCCE_ue(), argc > 1 ? argv[1] : "",
           getenv("ROLE") ?: "");
    for (int ue = 0; ue < RCCE_num_ues(); ue++) {
        if (ue == RCCE_ue())
            continue;
        int master_ue = RCCE_ue();
        int program_index = -1;
        MPI_Send(&master_ue, 1, MPI_INT, ue, 0, MPI_COMM_WORLD);
        RCCE_recv((char *)&program_index, sizeof program_index, ue);
        printf("UE %d runs program %d\n", ue, program_index);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
