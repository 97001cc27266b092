/* The stress test with MPI and MPB space as well, which leaves the library its smallest pool. */
#include "tests/stress/steps/schedule.h"

#include <mpi.h>

int main(int argc, char **argv)
{
    static const struct interface *const interfaces[] = {&rcce_interface, &one_sided_interface,
                                                         &mpi_interface, NULL};
    OK(MPI_Init(&argc, &argv));
    OK(run_stress_test(argc, argv, interfaces));
    return MPI_Finalize();
}
