/* A core's local APIC: its two pins, its timer, and the order in which interrupts are taken. */
#ifndef SCCMODEL_APIC_H
#define SCCMODEL_APIC_H

#include "tools/sccmodel/chip.h"

#define APIC_BASE 0xFEE00000u

enum { NO_VECTOR = -1, VECTOR_NMI = 2 };

struct core;

struct apic {
    uint32_t registers[64]; /* 16 bytes apart */
    bool pin_high[2];
    bool nmi;
    bool requested;    /* whether any bit of the request register may be set */
    ticks timer_due;   /* or NEVER */
    uint64_t sequence; /* write sequence number of the last rising edge, for -check */
};

void apic_reset(struct core *core);
uint32_t apic_read(struct core *core, uint32_t offset);
void apic_write(struct core *core, uint32_t offset, uint32_t value);
void apic_set_pin(struct core *core, unsigned lint, bool high);

/* Rescales the timer, which counts core cycles, to `divider`. Call it before core->divider changes.
 */
void apic_change_clock(struct core *core, unsigned divider);

/* Whether a maskable interrupt can arrive, or is pending: from a pin, the timer or the core itself.
 */
bool apic_can_interrupt(const struct core *core);

/* The interrupt that the core would take now with EFLAGS.IF set, or NO_VECTOR. */
int apic_get_pending_vector(struct core *core);

/* Returns the sequence number of the write that raised the interrupt, or 0 for the timer. */
uint64_t apic_acknowledge(struct core *core, int vector);

#endif
