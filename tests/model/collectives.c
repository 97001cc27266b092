/* The runtime's own waits, short and long. Each core prints a hash of when its calls returned. */
#include "tests/model/chip.h"

#include <RCCE.h>

enum { EPOCHS = 8, MAX_BYTES = 1024 };

int main(int argc, char **argv)
{
    static char data[MAX_BYTES];
    RCCE_init(&argc, &argv);
    uint32_t random = 1;
    uint32_t hash = 0;
    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        int root = (int)(check_random(&random) % (uint32_t)RCCE_num_ues());
        size_t bytes = 1 + check_random(&random) % MAX_BYTES;
        int one = 1;
        int sum = 0;
        if (RCCE_ue() == root)
            delay_cycles(1U << 2 * epoch);
        RCCE_bcast(data, bytes, root, RCCE_COMM_WORLD);
        RCCE_barrier(&RCCE_COMM_WORLD);
        RCCE_allreduce((char *)&one, (char *)&sum, 1, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD);
        CHECK_EQUAL(sum, RCCE_num_ues());
        hash = hash * 16777619U + (uint32_t)creek_read_cycle_counter();
    }
    printf("core %d: %08lx\n", creek_my_core, (unsigned long)hash);
    return RCCE_finalize();
}
