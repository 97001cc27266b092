/* Single P54C instructions, named for what they are used for. */
#ifndef ARCH_P54C_CPU_H
#define ARCH_P54C_CPU_H

#include <stdint.h>

/* For functions on a fast path: their first three arguments stay off the stack. */
#define CREEK_IN_REGISTERS __attribute__((regparm(3)))

/* The code of short messages and collectives is linked together, which reduces its conflict misses
 * in L1. So is the data of short messages, which then occupies few cache lines and pages. */
#define CREEK_HOT_CODE  __attribute__((hot))
#define CREEK_HOT_LINE  __attribute__((section(".data.hot_line")))
#define CREEK_HOT_PAGE  __attribute__((section(".data.hot_page")))
#define CREEK_HOT_ARRAY __attribute__((section(".bss.hot_array")))

/* Makes the compiler evaluate `value` here, for example before a wait, rather than at its use. */
#define CREEK_FORCE_EVALUATE(value) __asm__ volatile("" : "+r"(value))

/* CL1INVMB: the next load from any MPBT line comes from the mesh. QEMU lacks the instruction, so
 * there the first execution turns it into creek_relax. */
static inline void creek_invalidate_mpb_lines(void)
{
    __asm__ volatile(".byte 0x0F, 0x0A" ::: "memory");
}

/* For polling loops: nothing on a P54C, a yield to the next core under QEMU. */
static inline void creek_relax(void)
{
    __asm__ volatile(".byte 0xF3, 0x90" ::: "memory");
}

static inline uint64_t creek_read_cycle_counter(void)
{
    uint64_t cycles;
    __asm__ volatile("rdtsc" : "=A"(cycles));
    return cycles;
}

/* Returns what creek_restore_interrupts needs. */
static inline uint32_t creek_block_interrupts(void)
{
    uint32_t flags;
    __asm__ volatile("pushfl; popl %0; cli" : "=r"(flags)::"memory");
    return flags;
}

static inline void creek_restore_interrupts(uint32_t flags)
{
    __asm__ volatile("pushl %0; popfl" ::"r"(flags) : "memory", "cc");
}

static inline void creek_allow_interrupts(void)
{
    __asm__ volatile("sti" ::: "memory");
}

/* Call with interrupts blocked. STI acts one instruction late, so none is taken before HLT. */
static inline void creek_wait_for_interrupt(void)
{
    __asm__ volatile("sti; hlt; cli" ::: "memory");
}

[[noreturn]] static inline void creek_halt(void)
{
    for (;;)
        __asm__ volatile("cli; hlt" ::: "memory");
}

#endif
