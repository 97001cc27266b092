/* A barrier on the last atomic counter, so that these tests need nothing above arch/. */
#ifndef TESTS_BOOT_BARRIER_H
#define TESTS_BOOT_BARRIER_H

#include "arch/machine.h"
#include "arch/p54c/cpu.h"

static inline void barrier(void)
{
    static uint32_t arrivals;
    arrivals += creek_boot.ue_count;
    creek_counter_increment(CREEK_COUNTERS - 1);
    while (creek_counter_read(CREEK_COUNTERS - 1) < arrivals)
        creek_relax();
}

static inline int get_next_ue(void)
{
    return (creek_my_ue + 1) % (int)creek_boot.ue_count;
}

static inline int get_next_core(void)
{
    return creek_boot.core_of_ue[get_next_ue()];
}

#endif
