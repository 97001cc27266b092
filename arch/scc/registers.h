/* The tile and FPGA registers. Sources: sccKit 1.4.2's sccDefines.h and Intel's Rocky Lake FPGA
 * guide (RL_System_FPGA_MAS 0.9.2). */
#ifndef ARCH_SCC_REGISTERS_H
#define ARCH_SCC_REGISTERS_H

#include "abi/mesh.h"
#include "arch/windows.h"

#include <stdint.h>

#define SCC_TILES           24
#define SCC_VOLTAGE_DOMAINS 6
#define SCC_FAST_MHZ        1600

/* Core addresses under sccMerge's LUT. */
#define SCC_OWN_MPB            0xD8000000u
#define SCC_TILE_REGISTERS     0xE0000000u
#define SCC_OWN_REGISTERS      0xF8000000u
#define SCC_FPGA               0xF9000000u
#define SCC_VOLTAGE_CONTROLLER 0xFB000000u

/* Offsets in a tile. Where each core has a register, the second core's lies one stride on. */
enum {
    SCC_PINS = 0x10, /* GLCFG */
    SCC_PINS_STRIDE = 8,
    SCC_INTERRUPT_PIN = 2,
    SCC_L2_CONFIG = 0x20,
    SCC_L2_CONFIG_STRIDE = 8,
    SCC_CLOCK = 0x80, /* GCBCFG */
    SCC_TILE_ID = 0x100,
    SCC_LOCK = 0x200,
    SCC_LOCK_STRIDE = 0x200,
    SCC_LUT = 0x800,
    SCC_LUT_STRIDE = 0x800,
    SCC_TILE_REGISTER_BYTES = 0x2000,
};

enum {
    SCC_FPGA_TIMESTAMP = 0x8224,
    SCC_FPGA_FAST_CLOCK = 0x8230,
    /* The sensors are in neither source. Their offsets and units are those of a runtime that read
     * them on a board; see docs/chip.md. An FPGA image without them may hang on the access. */
    SCC_FPGA_ISLAND_VOLTAGES = 0x8400,
    SCC_FPGA_SUPPLY_VOLTAGE = 0x841C,
    SCC_FPGA_SUPPLY_CURRENT = 0x8424,
    SCC_FPGA_COUNTERS = 0xE000, /* two pages of 48, each with a second word that has no effects */
    SCC_FPGA_BYTES = 0x10000,
};

static inline volatile uint32_t *creek_locate_word(uint32_t address)
{
    return (volatile uint32_t *)address;
}

static inline volatile uint32_t *creek_tile_register(int tile, int offset)
{
    return creek_locate_word(CREEK_REGISTER_WINDOW +
                             (uint32_t)(tile * SCC_TILE_REGISTER_BYTES + offset));
}

static inline volatile uint32_t *creek_core_register(int core, int offset, int stride)
{
    return creek_tile_register(creek_get_tile(core), offset + core % 2 * stride);
}

/* MYTILEID holds the row, the column and the core that asks. */
static inline int creek_decode_tile_id(uint32_t id)
{
    return (int)(((id >> 7 & 0xF) * CREEK_MESH_COLUMNS + (id >> 3 & 0xF)) * 2 + (id & 1));
}

/* RCCE's numbering of the six domains, each of 2 by 2 tiles. */
static inline int creek_get_voltage_domain(int core)
{
    return creek_get_row(core) / 2 * (CREEK_MESH_COLUMNS / 2) + creek_get_column(core) / 2;
}

static inline uint32_t creek_get_tile_id(int core)
{
    return (uint32_t)(creek_get_row(core) << 7 | creek_get_column(core) << 3 | core % 2);
}

#endif
