#include "arch/machine.h"
#include "arch/p54c/control.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/lut.h"
#include "arch/scc/registers.h"

#define FIRST_PC_DEVICE 0xFEC00000u

enum {
    FPGA_RAM = CREEK_QEMU_REGISTERS + 0x100000,
    VOLTAGE_RAM = FPGA_RAM + SCC_FPGA_BYTES,
    CL1INVMB = 0x0A0F,
    REP_NOP = 0x90F3,
};

uint32_t creek_qemu_translate_address(uint32_t core_address)
{
    uint32_t offset = core_address % CREEK_SLOT_BYTES;
    if (core_address < CREEK_SHM_BASE)
        return creek_qemu_get_private_offset(&creek_boot, (uint32_t)creek_my_ue) + core_address;
    if (core_address < CREEK_MPB_BASE)
        return CREEK_QEMU_SHM + (core_address - CREEK_SHM_BASE);
    if (core_address < CREEK_RUNTIME_BASE)
        return CREEK_QEMU_MPB + offset +
               (uint32_t)creek_get_addressed_tile(core_address, creek_my_core) * 2 *
                   CREEK_MPB_BYTES;
    if (core_address < SCC_TILE_REGISTERS)
        return CREEK_QEMU_RUNTIME + (core_address - CREEK_RUNTIME_BASE);
    if (core_address < SCC_FPGA)
        return CREEK_QEMU_REGISTERS + offset +
               (uint32_t)creek_get_addressed_tile(core_address, creek_my_core) *
                   SCC_TILE_REGISTER_BYTES;
    if (core_address < SCC_VOLTAGE_CONTROLLER)
        return FPGA_RAM + offset;
    return core_address < FIRST_PC_DEVICE ? VOLTAGE_RAM : core_address;
}

bool creek_qemu_patch_invalidation(uint32_t eip)
{
    volatile uint16_t *instruction = (volatile uint16_t *)eip;
    if (*instruction != CL1INVMB)
        return *instruction == REP_NOP; /* code is shared, and another core came first */
    creek_write_cr0(CR0_RUNNING & ~(uint32_t)CR0_WRITE_PROTECT);
    *instruction = REP_NOP;
    creek_write_cr0(CR0_RUNNING);
    return true;
}
