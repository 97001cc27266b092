/* SCC_API.h, and the register calls of RCCE_lib.h. Every machine has the registers at the chip's
 * own addresses, so there is nothing to open, map or unmap. */
#include "rcce/api/call.h"

#include "arch/address_space.h"
#include "arch/scc/registers.h"
#include "libc_glue/host/host.h"

#include <SCC_API.h>
#include <creekbed/chip.h>
#include <errno.h>

void InitAPI(int)
{
}

int *MallocConfigReg(unsigned int address)
{
    return creek_map_on_first_use(address) ? (int *)address : NULL;
}

void FreeConfigReg(int *)
{
}

int ReadConfigReg(unsigned int address)
{
    return (int)*creek_locate_word(address);
}

void SetConfigReg(unsigned int address, int value)
{
    *creek_locate_word(address) = (uint32_t)value;
}

void SetConfigBit(unsigned int address, int bit, int value)
{
    uint32_t others = *creek_locate_word(address) & ~(1u << bit);
    *creek_locate_word(address) = others | (uint32_t)(value != 0) << bit;
}

void MPBalloc(t_vcharp *mpb, int x, int y, int core, int)
{
    bool exists = (unsigned)x < NUM_COLS && (unsigned)y < NUM_ROWS && (unsigned)core < NUM_CORES;
    *mpb = exists ? (t_vcharp)creek_get_mpb(PID(x, y, core)) : NULL;
}

void MPBunalloc(t_vcharp *mpb)
{
    *mpb = NULL;
}

t_vcharp RC_SHM_BUFFER_START(void)
{
    return (t_vcharp)CREEK_SHM_BASE;
}

void SHMalloc(t_vcharp *shared)
{
    *shared = RC_SHM_BUFFER_START();
}

void SHMunalloc(t_vcharp *shared)
{
    *shared = NULL;
}

int MYCOREID(void)
{
    return creek_my_core;
}

unsigned int getCOREID(void)
{
    return (unsigned)Z_PID(creek_my_core);
}

unsigned int readTILEID(void)
{
    return creek_get_tile_id(creek_my_core);
}

unsigned int readLUT(unsigned int slot)
{
    return (unsigned)creek_chip_lut(creek_my_core, (int)slot);
}

void writeLUT(unsigned int slot, unsigned int entry)
{
    if (creek_chip_set_lut((int)slot, (int32_t)entry) != 0)
        creek_fatal("writeLUT: slot 0x%x: %s", slot, strerror(errno));
}
