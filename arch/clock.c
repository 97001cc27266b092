/* The FPGA's timestamp, or the HPET under QEMU. Both count in two 32-bit registers. */
#include "arch/machine.h"
#include "arch/p54c/cpu.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/registers.h"

/* Even at 100 MHz these cycles pass in less time than the low word takes to wrap. */
#define CYCLES_WITHIN_ONE_WRAP (1u << 30)

uint64_t creek_start_timestamp;

static uint64_t read_both_words(const volatile uint32_t *words)
{
    for (;;) {
        uint32_t high = words[1];
        uint32_t low = words[0];
        if (words[1] == high)
            return (uint64_t)high << 32 | low;
    }
}

/* An FPGA access is slow, so a reading soon after the previous one loads only the low word. */
static uint64_t read_counter(const volatile uint32_t *words)
{
    static uint64_t last, valid_until;
    uint32_t flags = creek_block_interrupts();
    uint64_t cycles = creek_read_cycle_counter();
    uint64_t now =
        cycles < valid_until ? last + (words[0] - (uint32_t)last) : read_both_words(words);
    last = now;
    valid_until = cycles + CYCLES_WITHIN_ONE_WRAP;
    creek_restore_interrupts(flags);
    return now;
}

uint64_t creek_read_timestamp(void)
{
    static_assert(CREEK_TIMESTAMP_HZ == HPET_HZ + HPET_HZ / 4, "the HPET runs a fifth slower");
    if (!creek_is_under_qemu())
        return read_counter(creek_locate_word(CREEK_FPGA_WINDOW + SCC_FPGA_TIMESTAMP));
    uint64_t ticks = read_counter(creek_locate_word(CREEK_HPET_WINDOW + HPET_COUNTER));
    return ticks + ticks / 4;
}

double creek_get_elapsed_seconds(void)
{
    return (double)(int64_t)(creek_read_timestamp() - creek_start_timestamp) *
           (1.0 / CREEK_TIMESTAMP_HZ);
}
