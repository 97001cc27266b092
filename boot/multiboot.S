/* QEMU's entry: processor 0 comes from the multiboot loader, the others from the trampoline. */
#include "abi/memory_map.h"
#include "abi/qemu_layout.h"
#include "boot/entry.h"
#include "boot/real_mode.inc"

#define CR4_LARGE_PAGES 0x10
#define MULTIBOOT_MAGIC 0x1BADB002
/* Given addresses, the loader ignores the ELF headers, whose reset vector lies far outside RAM. */
#define MULTIBOOT_HAS_ADDRESSES 0x10000

    .section .multiboot, "a"
    .balign 4
header:
    .long MULTIBOOT_MAGIC, MULTIBOOT_HAS_ADDRESSES, -(MULTIBOOT_MAGIC + MULTIBOOT_HAS_ADDRESSES)
    .long header, CREEK_IMAGE_BASE, creek_data_end, creek_data_end, creek_multiboot_entry

/* This code has the same address in every image, so it runs on when the boot page directory
 * replaces the first program by the processor's own. See abi/qemu_layout.h. */
    .code32
start_processor:
    load_data_segments
    movl $1, %eax
    cpuid
    shrl $24, %ebx /* the APIC id, which is the UE */
    movl $CR4_LARGE_PAGES, %eax
    movl %eax, %cr4
    movl CREEK_QEMU_DIRECTORIES(, %ebx, 4), %eax
    movl %eax, %cr3
    movl $CR0_CACHING | CR0_PAGING, %eax
    movl %eax, %cr0
    leal 1(%ebx), %esp
    shll $BOOT_QEMU_STACK_SHIFT, %esp
    addl $BOOT_QEMU_STACKS, %esp
    fninit
    pushl %ebx
    call creek_boot_qemu

    .section .rodata
trampoline:
    leave_real_mode 0, start_processor
trampoline_end:

    .text
    .code32
    .globl creek_multiboot_entry
creek_multiboot_entry:
    cld
    movl $trampoline, %esi
    movl $BOOT_TRAMPOLINE, %edi
    movl $trampoline_end - trampoline, %ecx
    rep movsb
    lgdt trampoline_end - 6
    ljmp $CREEK_CODE_SELECTOR, $start_processor

    .section .note.GNU-stack, "", @progbits
