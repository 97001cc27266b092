/* The local APIC: Pentium Processor Family Developer's Manual, volume 3, chapter 19. */
#ifndef ARCH_P54C_APIC_H
#define ARCH_P54C_APIC_H

#include "arch/windows.h"

#include <stdint.h>

#define APIC_BASE 0xFEE00000u

enum apic_register {
    APIC_TASK_PRIORITY = 0x80,
    APIC_END_OF_INTERRUPT = 0xB0,
    APIC_SPURIOUS = 0xF0,
    APIC_COMMAND = 0x300,
    APIC_DESTINATION = 0x310,
    APIC_TIMER = 0x320,
    APIC_LINT0 = 0x350,
    APIC_LINT1 = 0x360,
    APIC_TIMER_COUNT = 0x380,
    APIC_TIMER_DIVIDER = 0x3E0,
};

enum {
    APIC_ENABLED = 0x100,
    APIC_DELIVER_NMI = 0x400,
    APIC_MASKED = 0x10000,
    APIC_PERIODIC = 0x20000,
    APIC_UNDIVIDED = 0xB,
    APIC_DESTINATION_SHIFT = 24,
};

/* A P54C can lose the second of two writes in a row, so a read goes first. Linux did the same, in
 * apic_write_around. */
static inline void creek_apic_write(enum apic_register offset, uint32_t value)
{
    volatile uint32_t *apic = (volatile uint32_t *)CREEK_APIC_WINDOW;
    (void)apic[APIC_SPURIOUS / sizeof *apic];
    apic[offset / sizeof *apic] = value;
}

#endif
