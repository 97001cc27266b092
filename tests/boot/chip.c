/* creekbed/chip.h, but for interrupts. */
#include "creekbed/chip.h"
#include "tests/boot/barrier.h"
#include "tests/libc/errors.h"

enum { SPARE_SLOT = 0xB0, SHARED_SLOT = 0x80 };

static void check_geometry(void)
{
    CHECK_EQUAL(creek_chip_core_of_ue(creek_chip_ue()), creek_chip_core());
    CHECK(creek_chip_column(47) == 5 && creek_chip_row(47) == 3 && creek_chip_controller(47) == 3);
    CHECK(creek_chip_column(18) == 3 && creek_chip_row(18) == 1 && creek_chip_controller(18) == 1);
    CHECK(creek_chip_hops(0, 47) == 8 && creek_chip_hops(13, 12) == 0);
    CHECK_FAILS(creek_chip_hops(0, 48), -1, EINVAL);
    CHECK_FAILS(creek_chip_row(-1), -1, EINVAL);
    CHECK_FAILS(creek_chip_core_of_ue(creek_chip_ue_count()), -1, EINVAL);
}

static void check_clocks(void)
{
    uint64_t cycles = creek_chip_cycles();
    uint64_t start = creek_chip_timestamp();
    while (creek_chip_timestamp() < start + 100)
        continue;
    CHECK(creek_chip_cycles() > cycles);
    printf("%s, %.0f MHz\n", creek_chip_machine(), creek_chip_mhz());
}

static void check_cache_modes(void)
{
    uint32_t address = CREEK_CHIP_SHARED_DRAM + (uint32_t)creek_chip_ue() * 0x1000 + 0xFFC;
    for (int cache = CREEK_CHIP_UNCACHED; cache <= CREEK_CHIP_MPBT_WRITE_THROUGH; cache++) {
        volatile int *word = creek_chip_map(address, sizeof *word, (enum creek_chip_cache)cache);
        CHECK(word);
        (void)*word;
        *word = cache + 10;
        CHECK_EQUAL(creek_chip_unmap(word), 0);
        CHECK_EQUAL(*(volatile int *)address, cache + 10);
        CHECK_FAILS(creek_chip_unmap(word), -1, EINVAL);
    }
}

static void check_mapping_limits(void)
{
    void *pointers[128];
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        CHECK((pointers[i] = creek_chip_map(CREEK_CHIP_MPB(0), 1, CREEK_CHIP_UNCACHED)));
    CHECK_FAILS(creek_chip_map(CREEK_CHIP_MPB(0), 1, CREEK_CHIP_UNCACHED), NULL, ENOMEM);
    CHECK_EQUAL(creek_chip_unmap(pointers[5]), 0);
    CHECK(creek_chip_map(CREEK_CHIP_MPB(0), 1, CREEK_CHIP_UNCACHED) == pointers[5]);
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        CHECK_EQUAL(creek_chip_unmap(pointers[i]), 0);

    CHECK_FAILS(creek_chip_map(0, 0x20000000, CREEK_CHIP_UNCACHED), NULL, ENOMEM);
    CHECK_FAILS(creek_chip_map(0, 0, CREEK_CHIP_UNCACHED), NULL, EINVAL);
    CHECK_FAILS(creek_chip_map(2, SIZE_MAX, CREEK_CHIP_UNCACHED), NULL, EINVAL);
    CHECK_FAILS(creek_chip_map(0, 1, (enum creek_chip_cache)9), NULL, EINVAL);
    CHECK_FAILS(creek_chip_map(CREEK_CHIP_FPGA, 4, CREEK_CHIP_WRITE_BACK), NULL, EINVAL);
    CHECK_FAILS(creek_chip_map(0xFA000000, 4, CREEK_CHIP_UNCACHED), NULL, ENXIO);
}

/* A spare slot shows first one page of shared DRAM, then another, then a core's private memory. */
static void check_lut(void)
{
    static volatile int private_word;
    uint32_t offset = (uintptr_t)&private_word;
    private_word = creek_chip_ue() + 100;
    creek_chip_flush();
    if (creek_chip_ue() == 0)
        for (uint32_t page = 0; page < 2; page++)
            *(volatile uint32_t *)(CREEK_CHIP_SHARED_DRAM + page * CREEK_CHIP_SLOT_BYTES + offset) =
                page + 1;
    barrier();

    CHECK_EQUAL(creek_chip_set_lut(SPARE_SLOT, creek_chip_lut(creek_chip_core(), SHARED_SLOT)), 0);
    volatile int *word = creek_chip_map(SPARE_SLOT * CREEK_CHIP_SLOT_BYTES + offset, sizeof *word,
                                        CREEK_CHIP_WRITE_BACK);
    CHECK_EQUAL(*word, 1);
    CHECK_EQUAL(creek_chip_set_lut(SPARE_SLOT, creek_chip_lut(creek_chip_core(), SHARED_SLOT + 1)),
                0);
    CHECK_EQUAL(*word, 2);
    CHECK_EQUAL(creek_chip_set_lut(SPARE_SLOT, creek_chip_lut(get_next_core(), 0)), 0);
    CHECK_EQUAL(*word, get_next_ue() + 100);

    CHECK_EQUAL(creek_chip_lut(creek_chip_core(), 0xF9), 0x7500);
    CHECK_FAILS(creek_chip_set_lut(0, 0), -1, EBUSY);
    CHECK_FAILS(creek_chip_set_lut(SHARED_SLOT, 0), -1, EBUSY);
    CHECK_FAILS(creek_chip_set_lut(0xC0, 0), -1, EBUSY);
    CHECK_FAILS(creek_chip_set_lut(SPARE_SLOT, -1), -1, EINVAL);
    CHECK_FAILS(creek_chip_lut(0, 256), -1, EINVAL);
}

int main(void)
{
    check_geometry();
    check_clocks();
    check_cache_modes();
    check_mapping_limits();
    check_lut();
    return 0;
}
