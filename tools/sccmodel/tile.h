/* A tile's configuration registers: pins, resets, clock, test-and-set locks and LUTs. */
#ifndef SCCMODEL_TILE_H
#define SCCMODEL_TILE_H

#include "tools/sccmodel/chip.h"
#include "tools/sccmodel/registers.h"

extern uint32_t tile_lut[CORES][LUT_ENTRIES];

void tile_power_on(void);
enum register_read tile_read(unsigned tile, uint32_t offset, struct register_value *value);
bool tile_write(unsigned tile, uint32_t offset, uint32_t value);

unsigned tile_get_divider(unsigned tile);
bool tile_is_l2_enabled(unsigned core);
bool tile_holds_reset(unsigned core);
void tile_set_reset(unsigned core, bool held);

/* Raises LINT0 or LINT1 as the FPGA does, by setting its bit in GLCFG. */
void tile_raise_pin(unsigned core, unsigned lint);

#endif
