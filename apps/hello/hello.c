/* Each UE says where it is on the chip, in rank order.
 *
 * Usage: rccerun -nue N hello */
#include <RCCE.h>
#include <creekbed/chip.h>

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int core = creek_chip_core();
    for (int ue = 0; ue < RCCE_num_ues(); ue++) {
        if (ue == RCCE_ue())
            printf("Hello from UE %d of %d, on core %d in tile (%d, %d)\n", ue, RCCE_num_ues(),
                   core, creek_chip_column(core), creek_chip_row(core));
        RCCE_barrier(&RCCE_COMM_WORLD);
    }
    return RCCE_finalize();
}
