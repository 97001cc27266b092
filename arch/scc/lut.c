/* A controller's DRAM holds the private pages of 12 cores, P each, and then its shared page S. So
 * the entry for S reveals the size of the board. Beyond the four shared pages there is too
 * little free, so every core loses its last private page, whether it takes part or not. */
#include "arch/scc/lut.h"

uint32_t creek_extend_lut(volatile uint32_t *lut, uint32_t shm_mib)
{
    volatile uint32_t *shared = &lut[creek_get_lut_slot(CREEK_SHM_BASE) * SCC_LUT_ENTRY_WORDS];
    volatile uint32_t *runtime = &lut[creek_get_lut_slot(CREEK_RUNTIME_BASE) * SCC_LUT_ENTRY_WORDS];
    uint32_t private_pages = (shared[0] & SCC_LUT_PAGE_MASK) / CREEK_CONTROLLER_CORES;

    for (uint32_t i = 0; i < SCC_CONTROLLERS * SCC_LUT_ENTRY_WORDS; i += SCC_LUT_ENTRY_WORDS)
        runtime[i] = shared[i] + CREEK_RUNTIME_PAGE_OFFSET;
    for (uint32_t slot = SCC_CONTROLLERS; slot * CREEK_SLOT_BYTES < shm_mib << 20; slot++) {
        uint32_t port = shared[slot % SCC_CONTROLLERS * SCC_LUT_ENTRY_WORDS] & ~SCC_LUT_PAGE_MASK;
        shared[slot * SCC_LUT_ENTRY_WORDS] = port | (slot / SCC_CONTROLLERS * private_pages - 1);
    }
    return (private_pages - 1) * CREEK_SLOT_BYTES;
}
