/* Every address of an MPB leads to the same memory, and so does every address of a DRAM shadow. */
#include "arch/scc/registers.h"
#include "creekbed/chip.h"
#include "tests/boot/barrier.h"
#include "tests/check.h"

static uint32_t get_last_word_address(uint32_t window, uint32_t copy_index, int core)
{
    return window + copy_index * CREEK_MPB_SHADOW_STRIDE + (uint32_t)core * CREEK_MPB_STRIDE +
           CREEK_MPB_BYTES - 4;
}

static uint32_t read_after_invalidation(uint32_t address)
{
    creek_invalidate_mpb_lines();
    return *creek_locate_word(address);
}

static uint32_t get_marker(uint32_t copy_index, int core)
{
    return copy_index * 100 + (uint32_t)core + 1;
}

int main(void)
{
    int core = get_next_core();
    for (uint32_t copy_index = 0; copy_index <= CREEK_MPB_SHADOWS; copy_index++)
        *creek_locate_word(
            get_last_word_address(CREEK_MPB_UNCACHED_WINDOW, copy_index, creek_my_core)) =
            get_marker(copy_index, creek_my_core);
    barrier();
    for (uint32_t copy_index = 0; copy_index <= CREEK_MPB_SHADOWS; copy_index++)
        CHECK_EQUAL(
            read_after_invalidation(get_last_word_address(CREEK_MPB_WINDOW, copy_index, core)),
            get_marker(copy_index, core));
    CHECK_EQUAL(read_after_invalidation(CREEK_CHIP_MPB(core) + CREEK_MPB_BYTES - 4),
                get_marker(0, core));
    CHECK_EQUAL(read_after_invalidation(SCC_OWN_MPB +
                                        (uint32_t)(creek_my_core % 2 + 1) * CREEK_MPB_BYTES - 4),
                get_marker(0, creek_my_core));

    uint32_t staging_end =
        CREEK_RUNTIME_BASE + CREEK_STAGING_OFFSET +
        (uint32_t)(creek_get_controller(core) * CREEK_SLOT_BYTES +
                   (creek_get_controller_position(core) + 1) * CREEK_STAGING_BYTES);
    CHECK_EQUAL(read_after_invalidation(staging_end - 4), get_marker(CREEK_MPB_SHADOWS, core));
    return 0;
}
