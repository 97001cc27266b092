/* The PC devices that QEMU has and the chip lacks. Sources: Intel's HPET specification 1.0a, the
 * 82093AA I/O APIC data sheet and the MultiProcessor Specification 1.4, appendix B. */
#include "arch/machine.h"
#include "arch/p54c/apic.h"
#include "arch/p54c/control.h"
#include "arch/p54c/descriptors.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/registers.h"

#define IO_APIC_SELECT 0xFEC00000u
#define IO_APIC_DATA   0xFEC00010u

enum { FIRST_PIC_MASK = 0x21, SECOND_PIC_MASK = 0xA1, IO_APIC_TIMER_ROUTE = 0x14 };
enum { HPET_CONFIG = 0x10, HPET_TIMER_CONFIG = 0x100, HPET_TIMER_PERIOD = 0x108 };
enum { HPET_RUN_AS_SYSTEM_TIMER = 0x3, HPET_PERIODIC_32_BIT_INTERRUPT = 0x14C };
enum { APIC_INIT_OTHERS = 0xC4500, APIC_START_OTHERS = 0xC4600 };
enum { TIME_SLICES_PER_SECOND = 2000 };

/* QEMU runs the processors round-robin on one thread, with a time slice of 0.1 s unless one
 * executes `rep nop`. But any interrupt from a device ends the slice, even one that stays pending
 * (see rr_kick_vcpu_thread in accel/tcg/tcg-accel-ops-rr.c). So a tick that is never delivered lets
 * bare spin loops progress, and leaves the program its APIC timer and the debugger its single
 * steps. */
static void start_clock_and_tick(void)
{
    creek_write_port(FIRST_PIC_MASK, 0xFF);
    creek_write_port(SECOND_PIC_MASK, 0xFF);
    *creek_locate_word(IO_APIC_SELECT) = IO_APIC_TIMER_ROUTE;
    *creek_locate_word(IO_APIC_DATA) = CREEK_VECTOR_QEMU_TICK;
    *creek_locate_word(HPET_BASE + HPET_TIMER_CONFIG) = HPET_PERIODIC_32_BIT_INTERRUPT;
    *creek_locate_word(HPET_BASE + HPET_TIMER_PERIOD) = HPET_HZ / TIME_SLICES_PER_SECOND;
    *creek_locate_word(HPET_BASE + HPET_CONFIG) = HPET_RUN_AS_SYSTEM_TIMER;
}

void creek_qemu_start_machine(uint32_t trampoline)
{
    start_clock_and_tick();
    *creek_locate_word(APIC_BASE + APIC_COMMAND) = APIC_INIT_OTHERS;
    *creek_locate_word(APIC_BASE + APIC_COMMAND) =
        APIC_START_OTHERS | trampoline / CREEK_PAGE_BYTES;
}

void creek_qemu_interrupt(int core, uint32_t vector)
{
    int ue = creek_find_ue(core);
    if (ue < 0)
        return;
    creek_apic_write(APIC_DESTINATION, (uint32_t)ue << APIC_DESTINATION_SHIFT);
    creek_apic_write(APIC_COMMAND, vector);
}
