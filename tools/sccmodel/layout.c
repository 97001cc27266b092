#include "tools/sccmodel/layout.h"

#include "tools/sccmodel/control.h"

#include <string.h>

enum {
    SLOT_SHARED = 0x80,
    SLOT_MPBS = 0xC0,
    SLOT_REGISTERS = 0xE0,
    SLOT_FPGA = 0xF9,
    SLOT_HOST = 0xFA,
    SLOT_VOLTAGE = 0xFB,
    SLOT_SATA = 0xFC,
    SLOT_BOOT = 0xFF,
    SLOTS_PER_GIGABYTE = 64,
};

static unsigned count_shared_pages(const struct layout *layout)
{
    return layout->shares_own_controller ? CONTROLLERS : 1;
}

unsigned layout_count_private_slots(const struct layout *layout)
{
    unsigned pages = layout->controller_gigabytes * SLOTS_PER_GIGABYTE -
                     count_shared_pages(layout) - layout->fill_lut;
    return MIN(MAX(pages / layout->controller_cores, 1) - 1, SLOT_SHARED);
}

static unsigned get_boot_page(const struct layout *layout, const struct placement *placement)
{
    return layout->controller_gigabytes * SLOTS_PER_GIGABYTE - layout->controller_cores +
           placement->position;
}

static uint32_t make_lut_entry(unsigned route, unsigned port, unsigned page)
{
    return route << 13 | port << 10 | page;
}

static uint32_t make_dram_entry(unsigned controller, unsigned page)
{
    return make_lut_entry(get_controller_route(controller), get_controller_port(controller), page);
}

/* The slot after the 24 tiles' is the core's own tile. */
static uint32_t make_tile_entry(const struct placement *placement, unsigned index, unsigned port)
{
    return make_lut_entry(get_tile_route(index < TILES ? index : placement->core / 2), port, 0);
}

bool layout_get_lut_entry(const struct layout *layout, const struct placement *placement,
                          unsigned slot, uint32_t *entry)
{
    unsigned private_slots = layout_count_private_slots(layout);
    unsigned shared_page = private_slots * layout->controller_cores;
    if (slot == SLOT_BOOT || (slot == 0 && layout->boots_from_slot_0))
        *entry = make_dram_entry(placement->controller, get_boot_page(layout, placement));
    else if (slot < private_slots)
        *entry = make_dram_entry(placement->controller, placement->position * private_slots + slot);
    else if (slot - SLOT_SHARED < CONTROLLERS)
        *entry = layout->shares_own_controller
                     ? make_dram_entry(placement->controller, shared_page + slot - SLOT_SHARED)
                     : make_dram_entry(slot - SLOT_SHARED, shared_page);
    else if (slot - SLOT_MPBS <= TILES)
        *entry = make_tile_entry(placement, slot - SLOT_MPBS, SCC_PORT_MPB);
    else if (slot - SLOT_REGISTERS <= TILES)
        *entry = make_tile_entry(placement, slot - SLOT_REGISTERS, SCC_PORT_REGISTERS);
    else if (slot == SLOT_FPGA)
        *entry = make_lut_entry(0x03, SCC_PORT_SOUTH, 0x100);
    else if (slot == SLOT_HOST)
        *entry = make_lut_entry(0x03, SCC_PORT_SOUTH, 0x200);
    else if (slot == SLOT_SATA)
        *entry = make_lut_entry(0x03, SCC_PORT_SOUTH, 0x180);
    else if (slot == SLOT_VOLTAGE)
        *entry = make_lut_entry(0x00, SCC_PORT_SOUTH, 0);
    else if (layout->fill_lut)
        *entry = make_dram_entry(placement->controller, shared_page + count_shared_pages(layout));
    else
        return false;
    return true;
}

bool layout_relocate(const struct layout *layout, const struct placement *placement,
                     const struct segment *segment, uint64_t *system_address)
{
    uint64_t private_bytes = (uint64_t)layout_count_private_slots(layout) << SLOT_BITS;
    uint64_t end = segment->address + segment->bytes->len;
    uint64_t slot = segment->address >> SLOT_BITS;
    if (slot == SLOT_BOOT || (slot == 0 && layout->boots_from_slot_0)) {
        *system_address = ((uint64_t)get_boot_page(layout, placement) << SLOT_BITS) +
                          segment->address % BIT(SLOT_BITS);
        return end <= (slot + 1) << SLOT_BITS;
    }
    *system_address = placement->position * private_bytes + segment->address;
    return end <= private_bytes;
}

void layout_load(uint64_t address, const GByteArray *bytes, uint8_t line[LINE_BYTES],
                 line_writer *write, void *context)
{
    memset(line, 0, address % LINE_BYTES);
    for (size_t done = 0; done < bytes->len;) {
        size_t offset = (address + done) % LINE_BYTES;
        size_t count = MIN(LINE_BYTES - offset, bytes->len - done);
        memcpy(line + offset, bytes->data + done, count);
        write(context, address + done - offset, line);
        done += count;
    }
}
