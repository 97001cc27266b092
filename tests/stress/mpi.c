/* The stress test with MPI beside RCCE and iRCCE. */
#include "tests/stress/steps/schedule.h"

#include <mpi.h>

int main(int argc, char **argv)
{
    static const struct interface *const interfaces[] = {&rcce_interface, &mpi_interface, NULL};
    OK(MPI_Init(&argc, &argv));
    OK(run_stress_test(argc, argv, interfaces));
    return MPI_Finalize();
}
