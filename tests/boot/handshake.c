/* Repeats the boot handshake on words that a killed run could have left, with each core late in
 * turn. No core may leave it while an MPB is still dirty. */
#include "arch/machine.h"
#include "arch/p54c/cpu.h"
#include "arch/scc/registers.h"
#include "boot/entry.h"
#include "tests/check.h"

#include <unistd.h>

enum { STATES = 3, HANDSHAKE_WORDS = 64, LATE_MICROSECONDS = 2000 };

static volatile uint32_t *get_first_word(uint32_t window, uint32_t ue)
{
    return creek_locate_word(window + creek_boot.core_of_ue[ue] * (uint32_t)CREEK_MPB_STRIDE);
}

/* The handshake zeroes counters and MPBs, so this barrier lives in DRAM. */
static void barrier(void)
{
    static uint32_t barrier_count;
    uint32_t shadows = CREEK_MPB_UNCACHED_WINDOW + CREEK_MPB_SHADOW_STRIDE;
    *get_first_word(shadows, (uint32_t)creek_my_ue) = ++barrier_count;
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++)
        while (*get_first_word(shadows, ue) - barrier_count > 1)
            creek_relax();
}

static void check_handshake(uint32_t stale_state, int late_ue)
{
    barrier();
    *get_first_word(CREEK_MPB_UNCACHED_WINDOW, (uint32_t)creek_my_ue) = 1;
    for (int i = 0; i < HANDSHAKE_WORDS && creek_my_ue == 0; i++)
        creek_locate_word(CREEK_HANDSHAKE_BASE)[i] = stale_state;
    barrier();
    if (creek_my_ue == late_ue)
        usleep(LATE_MICROSECONDS);
    uint64_t before = creek_read_timestamp();
    creek_run_boot_handshake();
    CHECK(creek_start_timestamp >= before);
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++)
        CHECK_EQUAL(*get_first_word(CREEK_MPB_UNCACHED_WINDOW, ue), 0);
}

int main(void)
{
    for (uint32_t state = 0; state < STATES; state++)
        for (int late_ue = 0; late_ue < (int)creek_boot.ue_count; late_ue++)
            check_handshake(state, late_ue);
    return 0;
}
