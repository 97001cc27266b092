#include "arch/machine.h"
#include "arch/p54c/control.h"
#include "arch/scc/lut.h"
#include "arch/scc/registers.h"
#include "boot/entry.h"

void creek_boot_chip(void)
{
    /* Without paging, registers can be read only while the caches are off. */
    int core = creek_decode_tile_id(*creek_locate_word(SCC_OWN_REGISTERS + SCC_TILE_ID));
    uint32_t lut = SCC_OWN_REGISTERS + SCC_LUT + (uint32_t)core % 2 * SCC_LUT_STRIDE;
    uint32_t private_bytes = creek_extend_lut(creek_locate_word(lut), creek_boot.shm_mib);
    creek_write_cr0(CR0_CACHING);
    creek_write_cr4(CR4_MPBT_ENABLE);

    /* The image may have been made for a larger board than this one. */
    if (creek_boot.private_bytes > private_bytes)
        creek_boot.private_bytes = private_bytes;
    creek_build_address_space(&creek_boot, core, 0);
}
