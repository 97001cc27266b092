/* A core's look-up table (LUT): an entry for each 16 MiB slot of its addresses, which names a port
 * of the mesh and a page behind it. The format and the defaults are those of sccKit's sccMerge. */
#ifndef ARCH_SCC_LUT_H
#define ARCH_SCC_LUT_H

#include "arch/scc/registers.h"

#include <stdint.h>

#define SCC_LUT_SLOTS       256
#define SCC_LUT_ENTRY_WORDS 2
#define SCC_LUT_PAGE_MASK   0x3FFu
#define SCC_CONTROLLERS     4

static inline uint32_t creek_get_lut_slot(uint32_t core_address)
{
    return core_address / CREEK_SLOT_BYTES;
}

/* Which tile an address of an MPB or tile register means. After the 24 comes the core's own. */
static inline int creek_get_addressed_tile(uint32_t core_address, int core)
{
    int tile = (int)(creek_get_lut_slot(core_address) % 32);
    return tile < SCC_TILES ? tile : creek_get_tile(core);
}

/* Adds the runtime's pages and `shm_mib` of shared DRAM to sccMerge's table, the same way on every
 * core. Returns how many bytes of private memory that leaves, whatever `shm_mib` is. */
uint32_t creek_extend_lut(volatile uint32_t *lut, uint32_t shm_mib);

#endif
