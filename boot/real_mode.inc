/* The switch from real mode, for the chip's reset vector and for QEMU's secondary cores. */
#ifndef BOOT_REAL_MODE_INC
#define BOOT_REAL_MODE_INC

#include "arch/p54c/control.h"
#include "arch/p54c/descriptors.h"

/* Continues at `target` in flat 32-bit mode. The macro's first byte must lie at CS:`offset`. */
.macro leave_real_mode offset, target
    .code16
1:  cli
    lgdtl %cs:(\offset + 2f - 1b)
    movl %cr0, %eax
    orb $CR0_PROTECTED, %al
    movl %eax, %cr0
    ljmpl $CREEK_CODE_SELECTOR, $\target
2:  .word CREEK_DATA_SELECTOR + 7
    .long creek_boot_gdt
.endm

.macro load_data_segments
    movl $CREEK_DATA_SELECTOR, %eax
    movl %eax, %ds
    movl %eax, %es
    movl %eax, %fs
    movl %eax, %gs
    movl %eax, %ss
.endm

#endif
