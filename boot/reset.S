/* The chip's entry. A core leaves reset in real mode, 16 bytes below the top of slot 0xFF, with its
 * caches off. */
#include "boot/entry.h"
#include "boot/real_mode.inc"

#define STUB_OFFSET   0xFFC0
#define VECTOR_OFFSET 0xFFF0

    .section .reset, "ax"
stub:
    leave_real_mode STUB_OFFSET, protected_entry
    .org VECTOR_OFFSET - STUB_OFFSET
    .globl creek_reset_vector
creek_reset_vector:
    jmp stub /* near: a far jump would drop the code segment to the first megabyte */
    .org 0x10000 - STUB_OFFSET

    .text
    .code32
protected_entry:
    load_data_segments
    movl $BOOT_CHIP_STACK_TOP, %esp
    fninit
    call creek_boot_chip

    .section .note.GNU-stack, "", @progbits
