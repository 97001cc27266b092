/* The emulation of the chip under QEMU. */
#ifndef ARCH_QEMU_QEMU_H
#define ARCH_QEMU_QEMU_H

#include "abi/boot_block.h"
#include "abi/qemu_layout.h"

#include <stdint.h>

#define QEMU_APIC_MHZ 1000
#define HPET_BASE     0xFED00000u
#define HPET_HZ       100000000
#define HPET_COUNTER  0xF0

static inline uint32_t creek_qemu_get_private_offset(const struct creek_boot_block *block,
                                                     uint32_t ue)
{
    return CREEK_QEMU_SHM + (block->shm_mib << 20) + ue * block->private_bytes;
}

/* The RAM or device that emulates a core address under the default LUT. */
uint32_t creek_qemu_translate_address(uint32_t core_address);

/* For processor 0, before paging is on. `trampoline` is real-mode code at the start of a page. */
void creek_qemu_start_machine(uint32_t trampoline);

void creek_qemu_interrupt(int core, uint32_t vector);

/* Gives the registers the values that sccKit leaves in them. */
void creek_qemu_init_registers(void);

/* Writes sccMerge's table for a core, with what boot adds to it. */
void creek_qemu_write_default_lut(volatile uint32_t *lut, int core);

/* The RAM that emulates `bytes` at `offset` behind a LUT entry, or 0 if none does. */
uint32_t creek_qemu_resolve_lut_entry(uint32_t entry, uint32_t offset, uint32_t bytes);

/* Registers at the SCC's own addresses. `begin` serves a page fault on one and `end` the debug
 * trap after it; each returns false if it cannot. */
bool creek_qemu_begin_access(uint32_t address, bool is_write, uint32_t *eflags);
bool creek_qemu_end_access(uint32_t *eflags);

/* If an invalid instruction is CL1INVMB, turns it into `rep nop`, which is as long. */
bool creek_qemu_patch_invalidation(uint32_t eip);

#endif
