/* Where a public function goes first in a traced run; abi/trace.h says how it gets here.
 *
 * The function must find its arguments where its caller left them, so its return address is taken
 * off the stack. It is kept in a struct creek_open_call, to which ebx points during the call; the
 * unwinding rules say so, and backtraces and exceptions pass through. */
#include "abi/trace.h"

#define RETURN_ADDRESS 0
#define SAVED_EBX      4
#define BODY           8

#define DW_CFA_expression 0x10
#define DW_OP_breg_ebx    0x73
#define DWARF_EBX         3
#define DWARF_EIP         8

/* Within one file, gcc may rely on a function to keep even these. */
.macro save_scratch
    .irp register, eax, ecx, edx
    pushl %\register
    .cfi_adjust_cfa_offset 4
    .endr
.endm

.macro restore_scratch
    .irp register, edx, ecx, eax
    popl %\register
    .cfi_adjust_cfa_offset -4
    .endr
.endm

    .text
    .globl creek_traced_call
    .type creek_traced_call, @function
creek_traced_call: /* on the stack: the function's address, its return address, its arguments */
    .cfi_startproc
    .cfi_def_cfa_offset 8
    save_scratch
    movl 12(%esp), %eax
    movl 16(%esp), %edx
    movl %ebx, %ecx
    call creek_record_entry
    .cfi_remember_state
    testl %eax, %eax
    jz 1f
    movl %eax, %ebx
    .cfi_escape DW_CFA_expression, DWARF_EBX, 2, DW_OP_breg_ebx, SAVED_EBX
    .cfi_escape DW_CFA_expression, DWARF_EIP, 2, DW_OP_breg_ebx, RETURN_ADDRESS
    restore_scratch
    addl $8, %esp
    /* An unwinder distinguishes frames by this address, so it must differ from the function's. */
    .cfi_def_cfa_offset 4
    .cfi_val_offset esp, -4
    call *BODY(%ebx)

    pushl RETURN_ADDRESS(%ebx)
    .cfi_restore esp
    .cfi_restore eip
    save_scratch
    movl %ebx, %eax
    movl SAVED_EBX(%ebx), %ebx
    .cfi_restore ebx
    call creek_record_return
    restore_scratch
    ret

1:  .cfi_restore_state
    restore_scratch
    addl $CREEK_TRACE_JUMP_BYTES, (%esp)
    ret
    .cfi_endproc
    .size creek_traced_call, . - creek_traced_call

    .section .note.GNU-stack, "", @progbits
