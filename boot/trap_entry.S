/* Gives every exception and interrupt the same frame, struct creek_trap_frame. */
#include "arch/p54c/descriptors.h"

.macro entry vector, has_error_code
    .text
1:  .if !\has_error_code
    pushl $0
    .endif
    pushl $\vector
    jmp creek_trap
    .section .rodata
    .long \vector, 1b
.endm

    .section .rodata
    .balign 4
    .globl creek_trap_entries
creek_trap_entries:
    .irp vector, 0, 1, 2, 3, 4, 5, 6, 7, 16, 18
    entry \vector, 0
    .endr
    .irp vector, 10, 11, 12, 13, 14, 17
    entry \vector, 1
    .endr
    entry CREEK_VECTOR_TIMER, 0
    entry CREEK_VECTOR_CORE, 0
    entry CREEK_VECTOR_SPURIOUS, 0
    entry CREEK_VECTOR_RUNTIME, 0
    .long 0, 0

    .text
    .type creek_trap, @function
creek_trap:
    .cfi_startproc /* so that a backtrace from a handler goes on into the interrupted code */
    .cfi_signal_frame
    .cfi_def_cfa_offset 20
    .cfi_offset eip, -12
    pushal
    .cfi_adjust_cfa_offset 32
    .cfi_rel_offset edi, 0
    .cfi_rel_offset esi, 4
    .cfi_rel_offset ebp, 8
    .cfi_rel_offset ebx, 16
    movl %esp, %ebx
    .cfi_def_cfa_register ebx
    andl $-16, %esp
    subl $12, %esp
    pushl %ebx
    cld
    call creek_handle_trap
    movl %ebx, %esp
    popal
    addl $8, %esp
    iret
    .cfi_endproc
    .size creek_trap, . - creek_trap

    .section .note.GNU-stack, "", @progbits
