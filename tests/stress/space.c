/* The stress test where the program allocates MPB space beside the library's. */
#include "tests/stress/steps/schedule.h"

int main(int argc, char **argv)
{
    static const struct interface *const interfaces[] = {&rcce_interface, &one_sided_interface,
                                                         NULL};
    return run_stress_test(argc, argv, interfaces);
}
