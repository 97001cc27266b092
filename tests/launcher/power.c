/* With an argument, lowers the voltage and never ends. Otherwise prints its tile's divider. */
#include "abi/mesh.h"
#include "arch/machine.h"
#include "tests/check.h"

#include <RCCE.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    if (argc > 1) {
        RCCE_REQUEST request;
        int divider = 0;
        int voltage_level = 0;
        CHECK_EQUAL(RCCE_iset_power(4, &request, &divider, &voltage_level), RCCE_SUCCESS);
        CHECK_EQUAL(RCCE_wait_power(&request), RCCE_SUCCESS);
        puts("slowed");
        for (;;)
            sleep(1);
    }
    printf("divider %d\n", creek_get_tile_divider(creek_get_tile(creek_my_core)));
    return RCCE_finalize();
}
