/* Shared DRAM is the same on every core, overlaps nothing else, and can be cached and flushed. */
#include "arch/address_space.h"
#include "arch/scc/lut.h"
#include "tests/boot/barrier.h"
#include "tests/check.h"

enum { STRIDE_WORDS = CREEK_SLOT_BYTES / 4 / sizeof(uint32_t), WORDS_PER_LINE = 8 };

static volatile uint32_t *const shared = (volatile uint32_t *)CREEK_SHM_BASE;

/* Shared DRAM takes a private page from some cores. The top of their stack must survive. */
static void check_every_slot(void)
{
    uint32_t words = creek_get_shared_dram_bytes() / sizeof *shared;
    uint32_t local_ue = (uint32_t)creek_my_ue;
    uint32_t remote_ue = (uint32_t)get_next_ue();
    for (uint32_t i = words; i > 0; i -= i < STRIDE_WORDS ? i : STRIDE_WORDS)
        shared[i - 1 - local_ue] = i + local_ue;
    barrier();
    for (uint32_t i = words; i > 0; i -= i < STRIDE_WORDS ? i : STRIDE_WORDS)
        CHECK_EQUAL(shared[i - 1 - remote_ue], i + remote_ue);
    barrier();
}

static void check_no_page_is_private_too(void)
{
    const volatile uint32_t *lut = creek_core_register(creek_my_core, SCC_LUT, SCC_LUT_STRIDE);
    const volatile uint32_t *other = creek_core_register(get_next_core(), SCC_LUT, SCC_LUT_STRIDE);
    uint32_t last_private = creek_get_lut_slot(creek_boot.private_bytes - 1);
    for (uint32_t offset = 0; offset < creek_get_shared_dram_bytes(); offset += CREEK_SLOT_BYTES) {
        uint32_t index = creek_get_lut_slot(CREEK_SHM_BASE + offset) * SCC_LUT_ENTRY_WORDS;
        uint32_t entry = lut[index];
        CHECK_EQUAL(entry, other[index]);
        for (uint32_t slot = 0; slot <= last_private; slot++)
            CHECK(lut[slot * SCC_LUT_ENTRY_WORDS] != entry);
    }
}

/* More lines than L2 holds, so that every way of every set is dirty at the flush. */
static void check_cacheable(uint32_t round)
{
    enum { WORDS = 0x48000 / sizeof(uint32_t) };
    if (creek_my_ue == 0) {
        for (uint32_t i = 0; i < WORDS; i += WORDS_PER_LINE) {
            (void)shared[i];
            shared[i] = i + round;
        }
        creek_flush_caches();
    }
    barrier();
    if (get_next_ue() == 0) {
        creek_flush_caches();
        for (uint32_t i = WORDS; i > 0; i -= WORDS_PER_LINE)
            CHECK_EQUAL(shared[i - WORDS_PER_LINE], i - WORDS_PER_LINE + round);
    }
    barrier();
}

static void check_streaming_alias(uint32_t *line)
{
    creek_flush_caches();
    volatile uint32_t *alias = creek_map_streaming_alias(line, CREEK_LINE_BYTES);
    CHECK(alias && alias != line);
    for (uint32_t i = 0; i < WORDS_PER_LINE; i++)
        alias[i] = i + 1;
    for (uint32_t i = 0; i < WORDS_PER_LINE; i++)
        CHECK_EQUAL(((volatile uint32_t *)line)[i], i + 1);
}

int main(void)
{
    static uint32_t in_bss[WORDS_PER_LINE] __attribute__((aligned(CREEK_LINE_BYTES)));
    uint32_t on_stack[WORDS_PER_LINE] __attribute__((aligned(CREEK_LINE_BYTES)));
    check_no_page_is_private_too();
    check_every_slot();
    creek_map_shared_dram(CREEK_PAGE_WRITE_BACK);
    for (uint32_t round = 0; round < 3; round++)
        check_cacheable(round);
    creek_map_shared_dram(CREEK_PAGE_UNCACHED);
    check_every_slot();
    check_streaming_alias(in_bss);
    check_streaming_alias(on_stack);
    return 0;
}
