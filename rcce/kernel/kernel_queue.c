/* The chip has few counters, and up to 24 groups may run a dynamic schedule at once.
 *
 * A group of all cores has one counter to itself. Smaller groups count in DRAM, in their root's
 * word, and share a second counter as a lock: the core that raises it from zero holds it, and frees
 * it by writing zero. A dispatch ends with a barrier, so no core still reads a queue that is
 * reopened. */
#include "rcce/kernel/kernel.h"

#include "arch/machine.h"
#include "arch/p54c/cpu.h"

enum { CHIP_WIDE_COUNTER = CREEK_COUNTERS - 1, LOCK_COUNTER = CREEK_COUNTERS - 2 };

static bool is_chip_wide(const struct creek_dispatch *dispatch)
{
    return dispatch->group.size == creek_world_group.size;
}

static volatile uint32_t *get_cursor(const struct creek_dispatch *dispatch)
{
    return (volatile uint32_t *)CREEK_KERNEL_CURSORS + dispatch->group.ue[dispatch->kernel->root];
}

void creek_kernel_open_queue(const struct creek_dispatch *dispatch)
{
    if (is_chip_wide(dispatch))
        creek_counter_write(CHIP_WIDE_COUNTER, (uint32_t)dispatch->group.size);
    else
        *get_cursor(dispatch) = (uint32_t)dispatch->group.size;
}

uint32_t creek_kernel_take_chunk(const struct creek_dispatch *dispatch)
{
    if (is_chip_wide(dispatch))
        return creek_counter_increment(CHIP_WIDE_COUNTER);
    volatile uint32_t *cursor = get_cursor(dispatch);
    while (creek_counter_increment(LOCK_COUNTER) != 0)
        creek_relax();
    uint32_t chunk = (*cursor)++;
    creek_counter_write(LOCK_COUNTER, 0);
    return chunk;
}
