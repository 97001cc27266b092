/* The stress test where the library has the whole MPB. */
#include "tests/stress/steps/schedule.h"

#include "rcce/core/layout.h"

int main(int argc, char **argv)
{
    static const struct interface *const interfaces[] = {&rcce_interface, NULL};
    CHECK(!creek_program_uses_mpb_space() && !creek_program_uses_mpi());
    return run_stress_test(argc, argv, interfaces);
}
