/* The FPGA's atomic counters. Reading the first word of one adds 1 and writing it subtracts 1; the
 * second word is the plain value. Under QEMU there is only the second. */
#include "arch/machine.h"
#include "arch/scc/registers.h"

enum { PER_PAGE = CREEK_COUNTERS / 2, STEP = 0, VALUE = 1 };

static volatile uint32_t *get_counter_words(int counter)
{
    int offset = counter / PER_PAGE * CREEK_PAGE_BYTES + counter % PER_PAGE * 8;
    return creek_locate_word(CREEK_FPGA_WINDOW + SCC_FPGA_COUNTERS + (uint32_t)offset);
}

uint32_t creek_counter_increment(int counter)
{
    volatile uint32_t *words = get_counter_words(counter);
    return creek_is_under_qemu() ? __atomic_fetch_add(&words[VALUE], 1, __ATOMIC_RELAXED)
                                 : words[STEP];
}

void creek_counter_decrement(int counter)
{
    if (creek_is_under_qemu())
        __atomic_fetch_sub(&get_counter_words(counter)[VALUE], 1, __ATOMIC_RELAXED);
    else
        get_counter_words(counter)[STEP] = 0;
}

uint32_t creek_counter_read(int counter)
{
    return get_counter_words(counter)[VALUE];
}

void creek_counter_write(int counter, uint32_t value)
{
    get_counter_words(counter)[VALUE] = value;
}
