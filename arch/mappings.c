#include "arch/mappings.h"

#include "arch/address_space.h"
#include "arch/machine.h"
#include "arch/p54c/control.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/lut.h"

#include <errno.h>
#include <string.h>

enum { MAX_MAPPINGS = 128 };

/* Whole pages, in order of address. An unmapped page follows each. */
static struct mapping {
    uint32_t address, core_address, bytes;
    enum creek_page_mode mode;
} mappings[MAX_MAPPINGS];
static uint32_t mapping_count;

static volatile uint32_t *get_lut_word(int core, uint32_t slot)
{
    return creek_core_register(core, SCC_LUT, SCC_LUT_STRIDE) + slot * SCC_LUT_ENTRY_WORDS;
}

/* The chip's LUT acts after paging. Under QEMU the page tables do its work too, slot by slot. */
static bool write_page_tables(const struct mapping *mapping, enum creek_page_mode mode)
{
    bool complete = true;
    for (uint32_t done = 0, bytes = 0; done < mapping->bytes; done += bytes) {
        uint32_t physical = mapping->core_address + done;
        uint32_t offset = physical % CREEK_SLOT_BYTES;
        bytes = mapping->bytes - done;
        if (bytes > CREEK_SLOT_BYTES - offset)
            bytes = CREEK_SLOT_BYTES - offset;
        if (creek_is_under_qemu())
            physical = creek_qemu_resolve_lut_entry(
                *get_lut_word(creek_my_core, creek_get_lut_slot(physical)), offset, bytes);
        bool exists = physical != 0 || !creek_is_under_qemu();
        creek_map_pages(&creek_tables, mapping->address + done, physical, bytes,
                        exists ? mode : CREEK_PAGE_ABSENT);
        complete &= exists;
    }
    creek_flush_tlb();
    return complete;
}

static void flush_mapping(const struct mapping *mapping)
{
    if (mapping->mode == CREEK_PAGE_UNCACHED)
        return;
    creek_drain_combined_stores();
    creek_flush_range((const void *)mapping->address, mapping->bytes);
}

/* Registers have one mode, and so need no second address. */
static int map_registers(uint32_t first, uint32_t last, enum creek_page_mode mode, void **pointer)
{
    if (mode != CREEK_PAGE_UNCACHED)
        return EINVAL;
    if (creek_get_lut_slot(first) != creek_get_lut_slot(last) || !creek_map_on_first_use(first) ||
        !creek_map_on_first_use(last))
        return ENXIO;
    *pointer = (void *)first;
    return 0;
}

int creek_add_mapping(uint32_t core_address, uint32_t bytes, enum creek_page_mode mode,
                      void **pointer)
{
    uint32_t last = core_address + bytes - 1;
    if (bytes == 0 || last < core_address)
        return EINVAL;
    if (last >= SCC_TILE_REGISTERS)
        return map_registers(core_address, last, mode, pointer);

    uint32_t offset = core_address % CREEK_PAGE_BYTES;
    struct mapping added = {CREEK_PROGRAM_WINDOW, core_address - offset,
                            creek_round_up_to_page(offset + bytes), mode};
    if (mapping_count == MAX_MAPPINGS || added.bytes > CREEK_PROGRAM_WINDOW_BYTES)
        return ENOMEM;
    uint32_t i = 0;
    for (; i < mapping_count && added.address + added.bytes >= mappings[i].address; i++)
        added.address = mappings[i].address + mappings[i].bytes + CREEK_PAGE_BYTES;
    if (added.address + added.bytes > CREEK_PROGRAM_WINDOW + CREEK_PROGRAM_WINDOW_BYTES)
        return ENOMEM;
    if (!write_page_tables(&added, mode)) {
        write_page_tables(&added, CREEK_PAGE_ABSENT);
        return ENXIO;
    }
    memmove(&mappings[i + 1], &mappings[i], (mapping_count++ - i) * sizeof *mappings);
    mappings[i] = added;
    *pointer = (void *)(added.address + offset);
    return 0;
}

int creek_remove_mapping(const volatile void *pointer)
{
    uint32_t address = (uintptr_t)pointer;
    for (uint32_t i = 0; i < mapping_count; i++) {
        if (address - mappings[i].address >= mappings[i].bytes)
            continue;
        flush_mapping(&mappings[i]);
        write_page_tables(&mappings[i], CREEK_PAGE_ABSENT);
        memmove(&mappings[i], &mappings[i + 1], (--mapping_count - i) * sizeof *mappings);
        return 0;
    }
    return address >= SCC_TILE_REGISTERS && creek_map_on_first_use(address) ? 0 : EINVAL;
}

uint32_t creek_get_lut_entry(int core, int slot)
{
    return *get_lut_word(core, (uint32_t)slot);
}

static bool overlaps_slot(const struct mapping *mapping, uint32_t slot)
{
    return slot >= creek_get_lut_slot(mapping->core_address) &&
           slot <= creek_get_lut_slot(mapping->core_address + mapping->bytes - 1);
}

int creek_set_lut_entry(int slot, uint32_t entry)
{
    uint32_t address = (uint32_t)slot * CREEK_SLOT_BYTES;
    if (address < creek_boot.private_bytes || address >= CREEK_MPB_BASE ||
        address - CREEK_SHM_BASE < creek_get_shared_dram_bytes())
        return EBUSY;

    /* The caches are tagged by core address, so their lines would appear in the new page. */
    for (uint32_t i = 0; i < mapping_count; i++)
        if (overlaps_slot(&mappings[i], (uint32_t)slot))
            flush_mapping(&mappings[i]);

    *get_lut_word(creek_my_core, (uint32_t)slot) = entry;
    for (uint32_t i = 0; i < mapping_count && creek_is_under_qemu(); i++)
        if (overlaps_slot(&mappings[i], (uint32_t)slot))
            write_page_tables(&mappings[i], mappings[i].mode);
    return 0;
}
