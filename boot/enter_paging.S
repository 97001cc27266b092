/* creek_enter_paging(directory, stack_top, core). The boot stack is unmapped once paging is on. */
#include "arch/p54c/control.h"

    .text
    .globl creek_enter_paging
    .type creek_enter_paging, @function
creek_enter_paging:
    .cfi_startproc
    .cfi_undefined eip /* backtraces end here */
    movl 4(%esp), %eax
    movl 12(%esp), %edx
    movl 8(%esp), %esp
    movl %eax, %cr3
    movl $CR0_RUNNING, %eax
    movl %eax, %cr0
    jmp 1f /* discards what was fetched without paging */
1:  xorl %ebp, %ebp
    subl $12, %esp
    pushl %edx
    call creek_start
    hlt
    .cfi_endproc
    .size creek_enter_paging, . - creek_enter_paging

    .section .note.GNU-stack, "", @progbits
