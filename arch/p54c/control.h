/* The control registers and port output. Shared with assembly. */
#ifndef ARCH_P54C_CONTROL_H
#define ARCH_P54C_CONTROL_H

#define CR0_PROTECTED     0x00000001
#define CR0_NATIVE_FPU    0x00000032 /* MP, ET and NE: x87 errors are exceptions */
#define CR0_WRITE_PROTECT 0x00010000
#define CR0_PAGING        0x80000000
#define CR0_CACHING       (CR0_PROTECTED | CR0_NATIVE_FPU) /* CD and NW are clear */
#define CR0_RUNNING       (CR0_CACHING | CR0_WRITE_PROTECT | CR0_PAGING)

/* The SCC's own bit, which gives bit 7 of a page-table entry its meaning. QEMU rejects it. */
#define CR4_MPBT_ENABLE 0x800

#define EFLAGS_RESERVED   0x002
#define EFLAGS_STEP       0x100
#define EFLAGS_INTERRUPTS 0x200

#ifndef __ASSEMBLER__
#include <stdint.h>

static inline void creek_write_cr0(uint32_t value)
{
    __asm__ volatile("movl %0, %%cr0" ::"r"(value) : "memory");
}

static inline void creek_write_cr4(uint32_t value)
{
    __asm__ volatile("movl %0, %%cr4" ::"r"(value) : "memory");
}

static inline uint32_t creek_read_page_fault_address(void)
{
    uint32_t address;
    __asm__ volatile("movl %%cr2, %0" : "=r"(address));
    return address;
}

static inline void creek_flush_tlb(void)
{
    __asm__ volatile("movl %%cr3, %%eax; movl %%eax, %%cr3" ::: "eax", "memory");
}

static inline void creek_write_port(uint16_t port, uint8_t value)
{
    __asm__ volatile("outb %0, %1" ::"a"(value), "Nd"(port));
}
#endif

#endif
