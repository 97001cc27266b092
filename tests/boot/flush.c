/* Range flushes and interruptible whole flushes, on cached shared DRAM whose lines are spread over
 * L1 and L2 in a random order. An uncached mapping shows what DRAM holds. */
#include "arch/address_space.h"
#include "arch/interrupts.h"
#include "arch/mappings.h"
#include "tests/check.h"

enum {
    LINE_WORDS = CREEK_LINE_BYTES / sizeof(uint32_t),
    WAY_WORDS = CREEK_L2_BYTES / 4 / sizeof(uint32_t),
    WAYS_USED = 6,
    AREA_BYTES = (WAYS_USED + 1) * WAY_WORDS * sizeof(uint32_t),
    /* Makes the set index of a pointer differ from that of its core address. */
    AREA_ADDRESS = CREEK_SHM_BASE + 3 * CREEK_PAGE_BYTES,
};

static volatile uint32_t *cached, *uncached;
static uint32_t seed = 1;

/* Leaves modified lines in L1 and L2 in the middle of a flush. */
static void modify_private_lines(void)
{
    static volatile uint32_t words[WAY_WORDS];
    static uint32_t handler_seed = 2;
    for (int i = 0; i < 8; i++)
        words[check_random(&handler_seed) % WAY_WORDS]++;
}

static void check_flush(uint32_t line_count, bool is_whole)
{
    uint32_t first = check_random(&seed) % (WAY_WORDS / LINE_WORDS) * LINE_WORDS;
    uint32_t end = first + line_count * LINE_WORDS, value = check_random(&seed);
    for (uint32_t i = first; i < end; i += LINE_WORDS) {
        (void)cached[i];
        cached[i] = value + i;
        for (uint32_t count = check_random(&seed) % 5; count > 0; count--)
            (void)cached[i + (2 + check_random(&seed) % (WAYS_USED - 2)) * WAY_WORDS - WAY_WORDS];
    }
    if (is_whole)
        creek_flush_caches();
    else
        creek_flush_range(&cached[first + 1], (end - first - LINE_WORDS) * sizeof *cached + 1);
    for (uint32_t i = first; i < end; i += LINE_WORDS) {
        CHECK_EQUAL(uncached[i], value + i);
        uncached[i] = ~value;
        CHECK_EQUAL(cached[i], ~value);
    }
    creek_flush_range(&cached[first], (end - first) * sizeof *cached);
}

int main(void)
{
    void *pointer;
    CHECK_EQUAL(creek_add_mapping(AREA_ADDRESS, AREA_BYTES, CREEK_PAGE_WRITE_BACK, &pointer), 0);
    cached = pointer;
    CHECK_EQUAL(creek_add_mapping(AREA_ADDRESS, AREA_BYTES, CREEK_PAGE_UNCACHED, &pointer), 0);
    uncached = pointer;
    for (int has_timer = 0; has_timer < 2; has_timer++) {
        creek_set_timer(50, has_timer ? modify_private_lines : NULL);
        for (int round = 0; round < 100; round++)
            check_flush(1 + check_random(&seed) % 150, false);
        check_flush(2000, false);
        check_flush(2000, true);
    }
    return 0;
}
