/* A token goes backwards round the cores, which is QEMU's worst order, and they wait for it in bare
 * loops: first in shared DRAM, then in the MPBs. */
#include "creekbed/chip.h"
#include "tests/boot/barrier.h"
#include "tests/check.h"

enum { ROUNDS = 2 };

static void pass_token(volatile int *local_word, volatile int *previous, bool invalidate)
{
    *local_word = 0;
    creek_chip_drain();
    barrier();
    for (int round = 1; round <= ROUNDS; round++) {
        if (creek_my_ue == 0)
            *previous = round;
        creek_chip_drain();
        do {
            if (invalidate)
                __asm__ volatile(".byte 0x0F, 0x0A" ::: "memory"); /* as programs encode it */
        } while (*local_word != round);
        if (creek_my_ue != 0)
            *previous = round;
    }
    creek_chip_drain();
    barrier();
}

int main(void)
{
    int previous = (creek_my_ue + creek_chip_ue_count() - 1) % creek_chip_ue_count();
    uint32_t local_mpb = CREEK_CHIP_MPB(creek_my_core);
    uint32_t previous_mpb = CREEK_CHIP_MPB(creek_chip_core_of_ue(previous));
    volatile int *shared = (volatile int *)CREEK_CHIP_SHARED_DRAM;

    pass_token(&shared[creek_my_ue], &shared[previous], false);
    pass_token(creek_chip_map(local_mpb, sizeof(int), CREEK_CHIP_UNCACHED),
               creek_chip_map(previous_mpb, sizeof(int), CREEK_CHIP_UNCACHED), false);
    pass_token((volatile int *)local_mpb, (volatile int *)previous_mpb, true);
    printf("UE %d done after %.2f s\n", creek_my_ue, creek_get_elapsed_seconds());
    return 0;
}
