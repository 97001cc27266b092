/* How a core gets from its first instruction to C with paging on.
 *
 *   chip  reset.S      -> creek_boot_chip --+
 *                                           +-> creek_build_address_space -> creek_start -> main
 *   QEMU  multiboot.S  -> creek_boot_qemu --+
 *
 * Before creek_start, bss is not yet zero, and under QEMU a program's cores share one .data. */
#ifndef BOOT_ENTRY_H
#define BOOT_ENTRY_H

/* Scratch memory below the image. A start-up message names its code by page number. */
#define BOOT_TRAMPOLINE       0x8000
#define BOOT_QEMU_STACKS      0x10000
#define BOOT_QEMU_STACK_SHIFT 12
#define BOOT_CHIP_STACK_TOP   0x90000

#ifndef __ASSEMBLER__
#include "abi/boot_block.h"

#include <stdint.h>

[[noreturn]] void creek_boot_chip(void);
[[noreturn]] void creek_boot_qemu(uint32_t ue);

/* `private_offset` is the physical address of this core's private address 0. */
[[noreturn]] void creek_build_address_space(const struct creek_boot_block *block, int core,
                                            uint32_t private_offset);
[[noreturn]] void creek_enter_paging(uint32_t directory, uint32_t stack_top, int core);
[[noreturn]] void creek_start(int core);

/* Returns once every core of the run has cleared what it owns. */
void creek_run_boot_handshake(void);
#endif

#endif
