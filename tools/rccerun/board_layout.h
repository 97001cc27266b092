/* Addresses on a board. The DRAM layout is that of sccMerge (sccKit 1.4.2, calculate_slots), with
 * 12 cores on each of the four controllers. */
#ifndef TOOLS_RCCERUN_BOARD_LAYOUT_H
#define TOOLS_RCCERUN_BOARD_LAYOUT_H

#include "abi/memory_map.h"
#include "abi/mesh.h"

#include <stddef.h>
#include <stdint.h>

struct dram_address {
    int controller;
    uint64_t offset;
};

static inline uint32_t board_get_controller_gb(uint32_t board_gb)
{
    return board_gb / (CREEK_MAX_CORES / CREEK_CONTROLLER_CORES);
}

static inline uint32_t board_get_private_slots(uint32_t board_gb)
{
    uint32_t slots = board_get_controller_gb(board_gb) * ((1U << 30) / CREEK_SLOT_BYTES);
    return (slots - 1) / CREEK_CONTROLLER_CORES - 1;
}

/* Returns the tile beside `controller`, as y * 16 + x. */
static inline unsigned board_get_controller_route(int controller)
{
    return (controller / 2 != 0 ? 0x20U : 0) | (controller % 2 != 0 ? 0x05U : 0);
}

/* Returns the port of that tile's router: 4 is east, 6 west. */
static inline unsigned board_get_controller_port(int controller)
{
    return controller % 2 != 0 ? 4 : 6;
}

/* Returns the tile of `core`, as y * 16 + x. */
static inline unsigned board_get_tile_route(int core)
{
    return (unsigned)(creek_get_row(core) * 16 + creek_get_column(core));
}

/* Bit 0 of a core's GLCFG register drives its LINT1 pin. sccReset -g sets the other bits so. */
enum { BOARD_GLCFG_WITH_LINT1 = 0xDF9 };

static inline unsigned board_get_glcfg_offset(int core)
{
    return core % 2 != 0 ? 0x18 : 0x10;
}

static inline struct dram_address board_get_private_address(uint32_t board_gb, int core,
                                                            uint32_t address)
{
    uint64_t slot =
        (uint64_t)creek_get_controller_position(core) * board_get_private_slots(board_gb);
    return (struct dram_address){creek_get_controller(core), slot * CREEK_SLOT_BYTES + address};
}

static inline struct dram_address board_get_channel_address(uint32_t board_gb, size_t offset)
{
    uint64_t slot = (uint64_t)CREEK_CONTROLLER_CORES * board_get_private_slots(board_gb) +
                    CREEK_RUNTIME_PAGE_OFFSET;
    return (struct dram_address){0, slot * CREEK_SLOT_BYTES + offset};
}

#endif
