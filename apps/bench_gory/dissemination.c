/* In round r, UE u writes the barrier's number to word r in the MPB of UE u + 2^r, then polls its
 * own word r. Numbers only grow, so nothing is cleared. All accesses are uncached: a store is one
 * packet and needs no flush, and a poll needs no invalidation. */
#include "dissemination.h"

#include "RCCE_lib.h"

#include <assert.h>
#include <creekbed/chip.h>

enum { MAX_ROUNDS = 6, PAGE_BYTES = 4096 };

static struct {
    volatile int32_t *local;
    volatile int32_t *remote[MAX_ROUNDS + 1]; /* ends with a null pointer */
    int32_t number;
} plan;

static volatile int32_t *map_flags(int ue, uint32_t offset)
{
    void *flags = creek_chip_map(CREEK_CHIP_MPB(creek_chip_core_of_ue(ue)) + offset, RCCE_LINE_SIZE,
                                 CREEK_CHIP_UNCACHED);
    assert(flags);
    return flags;
}

void plan_dissemination(void)
{
    t_vcharp line = RCCE_malloc(RCCE_LINE_SIZE);
    assert(line);
    /* A library's buffer starts within the first page of the MPB. */
    uint32_t offset =
        (uintptr_t)line - (uintptr_t)RCCE_comm_buffer[RCCE_ue()] / PAGE_BYTES * PAGE_BYTES;
    plan.local = map_flags(RCCE_ue(), offset);
    for (int round = 0; 1 << round < RCCE_num_ues(); round++) {
        plan.remote[round] = map_flags((RCCE_ue() + (1 << round)) % RCCE_num_ues(), offset) + round;
        plan.local[round] = 0;
    }
}

void disseminate(struct creek_bench_trial *trial)
{
    (void)trial;
    int32_t number = ++plan.number;
    volatile int32_t *local = plan.local;
    for (volatile int32_t **remote = plan.remote; *remote; remote++, local++) {
        **remote = number;
        while (*local < number)
            __builtin_ia32_pause();
    }
}
