#include "arch/p54c/paging.h"

#include "arch/p54c/cpu.h"

enum {
    ENTRIES = 1024,
    ENTRIES_PER_LINE = CREEK_LINE_BYTES / sizeof(uint32_t),
    ENTRIES_PER_STEP = 128, /* cleared with interrupts blocked */
    PRESENT = 1,
    /* Set from the start, which spares the processor a locked write at each page's first use. */
    ACCESSED_AND_DIRTY = 0x60,
    DIRECTORY_FLAGS = CREEK_PAGE_WRITE_BACK | ACCESSED_AND_DIRTY,
};

static volatile uint32_t *get_table(const struct creek_page_tables *tables, uint32_t physical)
{
    return (uint32_t *)((physical & -(uint32_t)CREEK_PAGE_BYTES) - tables->offset);
}

static volatile uint32_t *get_directory_entry(const struct creek_page_tables *tables,
                                              uint32_t address)
{
    return &get_table(tables, tables->directory)[address / CREEK_TABLE_SPAN];
}

static void fill_entries(volatile uint32_t *entries, uint32_t count, uint32_t value, uint32_t step)
{
    /* Only a load brings a line into the cache; without one each store would go to DRAM. */
    for (uint32_t i = 0; i < count; i += ENTRIES_PER_LINE)
        (void)entries[i];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < count; i++, value += step)
        entries[i] = value;
}

void creek_init_page_tables(struct creek_page_tables *tables, uint32_t physical)
{
    *tables = (struct creek_page_tables){physical, physical + CREEK_PAGE_BYTES, 0};
    fill_entries(get_table(tables, physical), ENTRIES, 0, 0);
}

/* Gives `directory_entry` a table unless it has one, but does not yet mark it present. */
static void reserve_table(struct creek_page_tables *tables, volatile uint32_t *directory_entry)
{
    uint32_t flags = creek_block_interrupts();
    if (*directory_entry == 0) {
        *directory_entry = tables->next_table;
        tables->next_table += CREEK_PAGE_BYTES;
    }
    creek_restore_interrupts(flags);
}

/* Clears the reserved table and marks it present. A handler that needs the same table does both
 * itself, and the interrupted call then stops clearing. */
static void clear_table(const struct creek_page_tables *tables, volatile uint32_t *directory_entry)
{
    for (uint32_t first = 0; first < ENTRIES; first += ENTRIES_PER_STEP) {
        uint32_t flags = creek_block_interrupts();
        if (!(*directory_entry & PRESENT))
            fill_entries(get_table(tables, *directory_entry) + first, ENTRIES_PER_STEP, 0, 0);
        creek_restore_interrupts(flags);
    }
    *directory_entry |= DIRECTORY_FLAGS;
}

void creek_map_pages(struct creek_page_tables *tables, uint32_t address, uint32_t physical,
                     uint32_t bytes, enum creek_page_mode mode)
{
    uint32_t page = address / CREEK_PAGE_BYTES;
    uint32_t end = page + creek_round_up_to_page(bytes) / CREEK_PAGE_BYTES;
    while (page < end) {
        uint32_t first = page % ENTRIES;
        uint32_t count = end - page < ENTRIES - first ? end - page : ENTRIES - first;
        volatile uint32_t *directory_entry = get_directory_entry(tables, page * CREEK_PAGE_BYTES);
        if (!(*directory_entry & PRESENT)) {
            reserve_table(tables, directory_entry);
            if (count < ENTRIES)
                clear_table(tables, directory_entry);
        }
        fill_entries(get_table(tables, *directory_entry) + first, count,
                     physical | mode | ACCESSED_AND_DIRTY, CREEK_PAGE_BYTES);
        *directory_entry |= DIRECTORY_FLAGS;
        page += count;
        physical += count * CREEK_PAGE_BYTES;
    }
}

uint32_t creek_translate_address(const struct creek_page_tables *tables, uint32_t address)
{
    uint32_t directory_entry = *get_directory_entry(tables, address);
    if (!(directory_entry & PRESENT))
        return address;
    const volatile uint32_t *table = get_table(tables, directory_entry);
    return (table[address / CREEK_PAGE_BYTES % ENTRIES] & -(uint32_t)CREEK_PAGE_BYTES) |
           address % CREEK_PAGE_BYTES;
}
