/* Under QEMU a core's LUT reads like that of a 64 GB board, the only size that is large enough for
 * any private_bytes. An entry leads to RAM if it is in the default table of some core of the run.
 */
#include "arch/scc/lut.h"

#include "arch/address_space.h"
#include "arch/machine.h"
#include "arch/qemu/qemu.h"

enum {
    PRIVATE_PAGES = 84,
    SHARED_PAGE = PRIVATE_PAGES * CREEK_CONTROLLER_CORES,
    FPGA_PAGE = 0x100
};
enum port { REGISTERS = 2, MPB, EAST, SOUTH, WEST };

static uint32_t make_entry(int column, int row, enum port port, int page)
{
    return (uint32_t)(row << 17 | column << 13 | (int)port << 10 | page);
}

static uint32_t make_dram_entry(int controller, int page)
{
    return make_entry(controller % 2 * 5, controller / 2 * 2, controller % 2 ? EAST : WEST, page);
}

static uint32_t get_default_entry(int core, uint32_t slot)
{
    uint32_t address = slot * CREEK_SLOT_BYTES;
    int addressed_core = creek_get_addressed_tile(address, core) * 2;
    if (slot < PRIVATE_PAGES)
        return make_dram_entry(creek_get_controller(core),
                               creek_get_controller_position(core) * PRIVATE_PAGES + (int)slot);
    if (creek_get_lut_slot(address - CREEK_SHM_BASE) < SCC_CONTROLLERS)
        return make_dram_entry((int)(slot % SCC_CONTROLLERS), SHARED_PAGE);
    if (address >= CREEK_MPB_BASE && address <= SCC_OWN_MPB)
        return make_entry(creek_get_column(addressed_core), creek_get_row(addressed_core), MPB, 0);
    if (address >= SCC_TILE_REGISTERS && address <= SCC_OWN_REGISTERS)
        return make_entry(creek_get_column(addressed_core), creek_get_row(addressed_core),
                          REGISTERS, 0);
    if (address == SCC_FPGA)
        return make_entry(3, 0, SOUTH, FPGA_PAGE);
    if (address == SCC_VOLTAGE_CONTROLLER)
        return make_entry(0, 0, SOUTH, 0);
    return make_dram_entry(creek_get_controller(core), SHARED_PAGE + 1);
}

void creek_qemu_write_default_lut(volatile uint32_t *lut, int core)
{
    for (uint32_t slot = 0; slot < SCC_LUT_SLOTS; slot++)
        lut[slot * SCC_LUT_ENTRY_WORDS] = get_default_entry(core, slot);
    creek_extend_lut(lut, creek_boot.shm_mib);
}

/* Whether RAM emulates all of a range of shared core addresses. */
static bool is_shared_ram(uint32_t address, uint32_t bytes)
{
    if (address < CREEK_MPB_BASE)
        return address - CREEK_SHM_BASE + bytes <= creek_get_shared_dram_bytes();
    if (address < CREEK_MPB_WINDOW)
        return address % CREEK_SLOT_BYTES + bytes <= 2 * CREEK_MPB_BYTES;
    return creek_get_lut_slot(address - CREEK_RUNTIME_BASE) < SCC_CONTROLLERS;
}

uint32_t creek_qemu_resolve_lut_entry(uint32_t entry, uint32_t offset, uint32_t bytes)
{
    uint32_t lut[SCC_LUT_SLOTS * SCC_LUT_ENTRY_WORDS];
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++) {
        creek_qemu_write_default_lut(lut, creek_boot.core_of_ue[ue]);
        for (uint32_t slot = 0; slot < creek_get_lut_slot(SCC_TILE_REGISTERS); slot++) {
            uint32_t address = slot * CREEK_SLOT_BYTES + offset;
            if (lut[slot * SCC_LUT_ENTRY_WORDS] != entry)
                continue;
            if (address + bytes <= creek_boot.private_bytes)
                return creek_qemu_get_private_offset(&creek_boot, ue) + address;
            if (address >= CREEK_SHM_BASE && is_shared_ram(address, bytes))
                return creek_qemu_translate_address(address);
        }
    }
    return 0;
}
