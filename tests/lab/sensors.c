/* The sensors of <creekbed/chip.h> follow RCCE's voltage changes. */
#include "tests/check.h"

#include <RCCE.h>
#include <creekbed/chip.h>
#include <errno.h>
#include <math.h>

static void check_volts(double actual, double expected)
{
    CHECK(fabs(actual - expected) < 0.001);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(creek_chip_voltage_domain(creek_chip_core()), RCCE_power_domain());
    CHECK_EQUAL(creek_chip_voltage_domain(47), 5);
    if (RCCE_power_domain() == 1) {
        RCCE_REQUEST request;
        CHECK_EQUAL(RCCE_iset_power(4, &request, NULL, NULL), RCCE_SUCCESS);
        CHECK_EQUAL(RCCE_wait_power(&request), RCCE_SUCCESS);
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (int domain = 0; domain < 6; domain++)
        check_volts(creek_chip_read_volts(domain), domain == 1 ? 0.8 : 1.1);
    check_volts(creek_chip_read_supply_volts(), 3.3);

    CHECK(creek_chip_read_volts(6) == -1 && errno == EINVAL);
    CHECK(creek_chip_read_watts() == -1 && errno == ENOTSUP);
    CHECK(creek_chip_read_volts(-1) == -1 && errno == EINVAL);
    CHECK(creek_chip_read_supply_amperes() == -1 && errno == ENOTSUP);
    return RCCE_finalize();
}
