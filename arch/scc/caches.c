/* WBINVD reaches only L1, and nothing flushes L2. But four consecutive misses replace all four ways
 * of a full set (the method of sccmem.c in github.com/hpi-scc/linux-kernel). Two eviction regions
 * alternate, so the lines of the one in use were evicted by the last sweep, and every load misses.
 *
 * Any other access to the set between those misses changes its pseudo-LRU order and lets a line
 * survive: a load, an instruction fetch, a page walk, or a write-back from L1. So the sweeps are
 * assembly, and run with interrupts blocked after L1 has been cleaned. The global sweep does that
 * once for all sets. The group sweep does it for four sets, and serves ranges and interruptible
 * flushes; it has its own two regions, since each group alternates independently. */
#include "arch/address_space.h"
#include "arch/interrupts.h"
#include "arch/machine.h"
#include "arch/p54c/cpu.h"
#include "arch/windows.h"

enum {
    WAYS = 4,
    WAY_BYTES = CREEK_L2_BYTES / WAYS,
    WAY_PAGES = WAY_BYTES / CREEK_PAGE_BYTES,
    GROUP_BYTES = 4 * CREEK_LINE_BYTES,
    GROUPS = WAY_BYTES / GROUP_BYTES,
    /* Five distinct lines, hits or misses, evict all others from a 4-way pseudo-LRU set (Reineke et
     * al., "Timing predictability of cache replacement policies"). A way of L1 is one page. */
    L1_EVICTION_PAGES = 5,
    /* From this length, the global sweep is faster than group sweeps. */
    GLOBAL_SWEEP_BYTES = 44 << 10,
};
static_assert(CREEK_EVICTION_BYTES == 2 * CREEK_L2_BYTES, "two regions alternate");

static void sweep_all_sets(uint32_t line)
{
    uint32_t end = line + WAY_BYTES;
    __asm__ volatile("wbinvd\n"
                     ".balign 32\n" /* the whole loop in one line, fetched before it starts */
                     "1: .irp way, 0, 1, 2, 3; movl \\way*%c2(%0), %%eax; .endr\n"
                     "addl %3, %0\n"
                     "cmpl %1, %0\n"
                     "jne 1b"
                     : "+&r"(line)
                     : "r"(end), "i"(WAY_BYTES), "i"(CREEK_LINE_BYTES)
                     : "eax", "cc", "memory");
}

static void flush_all_sets(void)
{
    static uint32_t region; /* 0 until every set has been filled once */
    uint32_t flags = creek_block_interrupts();
    if (region == 0) {
        region = CREEK_EVICTION_WINDOW;
        sweep_all_sets(region);
    }
    region ^= CREEK_L2_BYTES;
    sweep_all_sets(region);
    creek_restore_interrupts(flags);
}

/* The group sweep's window has a row of eight pages for each page of a way, one for each way of
 * each region, and a last row for cleaning L1. A row's pages lie in different TLB sets, so only a
 * group's first set, whose index is even, can cause a page walk. A row's page-table entries fill
 * one odd line, and the window's directory entry is in an odd line too. */
static uint32_t get_row_address(uint32_t row)
{
    static_assert(CREEK_SET_EVICTION_WINDOW / CREEK_TABLE_SPAN / (2 * WAYS) % 2 == 1);
    return CREEK_SET_EVICTION_WINDOW + (2 * row + 1) * 2 * WAYS * CREEK_PAGE_BYTES;
}

static void map_group_window(void)
{
    static bool is_mapped;
    if (is_mapped)
        return;
    for (uint32_t row = 0; row < WAY_PAGES; row++)
        for (uint32_t way = 0; way < 2 * WAYS; way++)
            creek_map(get_row_address(row) + way * CREEK_PAGE_BYTES,
                      CREEK_SET_EVICTION_SOURCE + way * WAY_BYTES + row * CREEK_PAGE_BYTES,
                      CREEK_PAGE_BYTES, CREEK_PAGE_READ_ONLY);
    creek_map(get_row_address(WAY_PAGES), CREEK_L1_EVICTION_SOURCE,
              L1_EVICTION_PAGES * CREEK_PAGE_BYTES, CREEK_PAGE_READ_ONLY);
    is_mapped = true;
}

static void sweep_group(uint32_t group, uint32_t region)
{
    uint32_t offset = group * GROUP_BYTES % CREEK_PAGE_BYTES;
    uint32_t l1_line = get_row_address(WAY_PAGES) + offset;
    uint32_t l2_line = get_row_address(group * GROUP_BYTES / CREEK_PAGE_BYTES) +
                       region * WAYS * CREEK_PAGE_BYTES + offset;
    __asm__ volatile("1: .irp page, 0, 1, 2, 3, 4; movl \\page*%c2(%0), %%eax; .endr\n"
                     "addl %3, %0\n"
                     "testb %4, %b0\n"
                     "jnz 1b\n"
                     ".balign 32\n"
                     "2: .irp way, 0, 1, 2, 3; movl \\way*%c2(%1), %%eax; .endr\n"
                     "addl %3, %1\n"
                     "testb %4, %b1\n"
                     "jnz 2b"
                     : "+&q"(l1_line), "+&q"(l2_line)
                     : "i"(CREEK_PAGE_BYTES), "i"(CREEK_LINE_BYTES), "i"(GROUP_BYTES - 1)
                     : "eax", "cc", "memory");
}

static void flush_group(uint32_t group)
{
    static struct {
        bool is_filled : 1; /* its sets have no invalid way */
        bool last_region : 1;
    } groups[GROUPS];
    uint32_t flags = creek_block_interrupts();
    if (!groups[group].is_filled)
        sweep_group(group, groups[group].last_region);
    groups[group].is_filled = true;
    groups[group].last_region = !groups[group].last_region;
    sweep_group(group, groups[group].last_region);
    creek_restore_interrupts(flags);
}

void creek_flush_caches(void)
{
    if (creek_is_under_qemu())
        return;
    if (!creek_is_interruptible()) {
        flush_all_sets();
        return;
    }
    map_group_window();
    for (uint32_t group = 0; group < GROUPS; group++)
        flush_group(group);
}

void creek_flush_core_range(uint32_t core_address, uint32_t bytes)
{
    if (creek_is_under_qemu() || bytes == 0)
        return;
    if (bytes >= (creek_is_interruptible() ? WAY_BYTES : GLOBAL_SWEEP_BYTES)) {
        creek_flush_caches();
        return;
    }
    map_group_window();
    uint32_t last = (core_address + bytes - 1) / GROUP_BYTES;
    for (uint32_t group = core_address / GROUP_BYTES; group <= last; group++)
        flush_group(group % GROUPS);
}

void creek_flush_range(const volatile void *start, uint32_t bytes)
{
    creek_flush_core_range(creek_translate_address(&creek_tables, (uintptr_t)start), bytes);
}

/* A store to another line drains the buffered one, and a whole line leaves nothing buffered. */
void creek_drain_combined_stores(void)
{
    volatile uint32_t *line = (volatile uint32_t *)CREEK_DRAIN_WINDOW;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < CREEK_LINE_BYTES / sizeof *line; i++)
        line[i] = 0;
}
