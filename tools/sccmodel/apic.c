/* After Intel's Software Developer's Manual, volume 3, "Advanced Programmable Interrupt
 * Controller". The SCC has no APIC bus, so a core can send an interrupt only to itself. */
#include "tools/sccmodel/apic.h"

#include "tools/sccmodel/core.h"
#include "tools/sccmodel/processor.h"
#include "tools/sccmodel/storage.h"

enum {
    VERSION = 0x03,
    TASK_PRIORITY = 0x08,
    END_OF_INTERRUPT = 0x0B,
    SPURIOUS = 0x0F,
    IN_SERVICE = 0x10,
    REQUESTS = 0x20,
    ERROR_STATUS = 0x28,
    COMMAND = 0x30,
    LVT_TIMER = 0x32,
    LVT_LINT0 = 0x35,
    LVT_ERROR = 0x37,
    INITIAL_COUNT = 0x38,
    CURRENT_COUNT = 0x39,
    DIVIDE = 0x3E,
};

enum {
    SPURIOUS_ENABLED = 1 << 8,
    LVT_MODE = 7 << 8,
    LVT_MODE_NMI = 4 << 8,
    LVT_LEVEL = 1 << 15,
    LVT_MASKED = 1 << 16,
    LVT_PERIODIC = 1 << 17,
    COMMAND_SHORTHAND = 3 << 18,
    COMMAND_TO_SELF = 1 << 18,
    FIRST_VECTOR = 16,
};

void apic_reset(struct core *core)
{
    core->apic = (struct apic){.timer_due = NEVER};
    core->apic.registers[VERSION] = 0x30010;
    core->apic.registers[SPURIOUS] = 0xFF;
    for (unsigned entry = LVT_TIMER; entry <= LVT_ERROR; entry++)
        core->apic.registers[entry] = LVT_MASKED;
}

static int find_highest_vector(const uint32_t *bits)
{
    for (int word = 7; word >= 0; word--)
        if (bits[word])
            return 32 * word + 31 - __builtin_clz(bits[word]);
    return NO_VECTOR;
}

static void toggle_vector(uint32_t *bits, int vector)
{
    bits[vector / 32] ^= 1U << vector % 32;
}

static bool is_unmasked(const struct apic *apic, uint32_t entry)
{
    return apic->registers[SPURIOUS] & SPURIOUS_ENABLED && !(entry & LVT_MASKED);
}

static void request_interrupt(struct apic *apic, uint32_t entry)
{
    uint32_t vector = entry & 0xFF;
    if (!is_unmasked(apic, entry))
        return;
    if ((entry & LVT_MODE) == LVT_MODE_NMI) {
        apic->nmi = true;
    } else if (vector >= FIRST_VECTOR) {
        apic->registers[REQUESTS + vector / 32] |= 1U << vector % 32;
        apic->requested = true;
    }
}

static void sample_levels(struct apic *apic)
{
    for (unsigned lint = 0; lint < 2; lint++)
        if (apic->pin_high[lint] && apic->registers[LVT_LINT0 + lint] & LVT_LEVEL)
            request_interrupt(apic, apic->registers[LVT_LINT0 + lint]);
}

static ticks get_timer_period(const struct core *core)
{
    uint32_t divide = core->apic.registers[DIVIDE];
    return (ticks)core->divider << (((divide >> 1 & 4) | (divide & 3)) + 1) % 8;
}

static void update_timer(struct core *core)
{
    struct apic *apic = &core->apic;
    if (core->now < apic->timer_due)
        return;
    request_interrupt(apic, apic->registers[LVT_TIMER]);
    ticks period = apic->registers[INITIAL_COUNT] * get_timer_period(core);
    if (apic->registers[LVT_TIMER] & LVT_PERIODIC)
        apic->timer_due += ((core->now - apic->timer_due) / period + 1) * period;
    else
        apic->timer_due = NEVER;
}

void apic_change_clock(struct core *core, unsigned divider)
{
    update_timer(core);
    if (core->apic.timer_due != NEVER)
        core->apic.timer_due =
            core->now + (core->apic.timer_due - core->now) / core->divider * divider;
}

uint32_t apic_read(struct core *core, uint32_t offset)
{
    unsigned index = offset / 16 % 64;
    update_timer(core);
    core->next_event = 0;
    if (index == CURRENT_COUNT && core->apic.timer_due != NEVER)
        return (uint32_t)((core->apic.timer_due - core->now) / get_timer_period(core));
    return core->apic.registers[index];
}

void apic_write(struct core *core, uint32_t offset, uint32_t value)
{
    struct apic *apic = &core->apic;
    unsigned index = offset / 16 % 64;
    update_timer(core);
    core->next_event = 0;
    if (index == VERSION || index == CURRENT_COUNT ||
        (index >= IN_SERVICE && index <= ERROR_STATUS))
        return;
    apic->registers[index] = value;

    if (index == INITIAL_COUNT) {
        apic->timer_due = value ? core->now + value * get_timer_period(core) : NEVER;
    } else if (index == COMMAND && (value & COMMAND_SHORTHAND) == COMMAND_TO_SELF) {
        request_interrupt(apic, value & (LVT_MODE | 0xFF));
    } else if (index == END_OF_INTERRUPT) {
        int vector = find_highest_vector(&apic->registers[IN_SERVICE]);
        if (vector != NO_VECTOR)
            toggle_vector(&apic->registers[IN_SERVICE], vector);
        sample_levels(apic);
    } else if (index >= LVT_LINT0 && index < LVT_ERROR) {
        sample_levels(apic);
    }
}

void apic_set_pin(struct core *core, unsigned lint, bool high)
{
    core->apic.pin_high[lint] = high;
    if (!high)
        return;
    core->apic.sequence = storage_next_sequence();
    request_interrupt(&core->apic, core->apic.registers[LVT_LINT0 + lint]);
    processor_signal(core, parameters.interrupt_pin_cycles);
}

static bool is_maskable_source(const struct apic *apic, uint32_t entry)
{
    return is_unmasked(apic, entry) && (entry & LVT_MODE) != LVT_MODE_NMI;
}

bool apic_can_interrupt(const struct core *core)
{
    const struct apic *apic = &core->apic;
    return apic->timer_due != NEVER || apic->requested ||
           is_maskable_source(apic, apic->registers[LVT_LINT0]) ||
           is_maskable_source(apic, apic->registers[LVT_LINT0 + 1]);
}

int apic_get_pending_vector(struct core *core)
{
    struct apic *apic = &core->apic;
    update_timer(core);
    if (apic->nmi)
        return VECTOR_NMI;
    if (!apic->requested)
        return NO_VECTOR;
    int vector = find_highest_vector(&apic->registers[REQUESTS]);
    apic->requested = vector != NO_VECTOR;
    bool has_priority = vector / 16 > find_highest_vector(&apic->registers[IN_SERVICE]) / 16 &&
                        vector / 16 > (int)(apic->registers[TASK_PRIORITY] / 16 % 16);
    return has_priority ? vector : NO_VECTOR;
}

uint64_t apic_acknowledge(struct core *core, int vector)
{
    struct apic *apic = &core->apic;
    if (vector == VECTOR_NMI) {
        apic->nmi = false;
    } else {
        toggle_vector(&apic->registers[REQUESTS], vector);
        toggle_vector(&apic->registers[IN_SERVICE], vector);
    }
    bool from_timer = vector == (int)(apic->registers[LVT_TIMER] & 0xFF);
    return from_timer ? 0 : apic->sequence;
}
