#include "arch/qemu/qemu.h"
#include "arch/machine.h"
#include "boot/entry.h"

/* Runs under the boot page directory, where creek_boot is the copy of the program's first UE. */
void creek_boot_qemu(uint32_t ue)
{
    if (ue == 0)
        creek_qemu_start_machine(BOOT_TRAMPOLINE);
    creek_build_address_space(&creek_boot, creek_boot.core_of_ue[ue],
                              creek_qemu_get_private_offset(&creek_boot, ue));
}
