/* What the runtime assumes about registers, clocks and interrupts. QEMU's timings mean nothing, so
 * there the rates go unchecked. */
#include "selftest.h"

#include <math.h>
#include <unistd.h>

enum { CLOCK_REGISTER = 0x80, LOCK_REGISTER = 0x200, COUNTERS = 0xE000, SECOND_COUNTERS = 0xF000 };
enum { ITERATIONS = 20, MEASURED_MICROSECONDS = 2000 };

static volatile int interrupt_count;

static void count_interrupt(void)
{
    interrupt_count++;
}

static volatile uint32_t *map_register(uint32_t core_address)
{
    return map_or_exit(core_address, sizeof(uint32_t), CREEK_CHIP_UNCACHED);
}

static bool is_close(double measured, double expected)
{
    return fabs(measured / expected - 1) < 0.02 || is_under_qemu();
}

static double get_microseconds_since(uint64_t timestamp)
{
    return (double)(creek_chip_timestamp() - timestamp) * 1e6 / CREEK_CHIP_TIMESTAMP_HZ;
}

static bool check_lock(void)
{
    int core = creek_chip_core_of_ue(0);
    volatile uint32_t *lock =
        map_register(CREEK_CHIP_REGISTERS(core) + LOCK_REGISTER * (uint32_t)(1 + core % 2));
    volatile int *total = (volatile int *)CREEK_CHIP_SHARED_DRAM;
    if (is_first_ue())
        *total = 0;
    reduce_results(true);
    uint64_t deadline = get_deadline();
    for (int iteration = 0; iteration < ITERATIONS && poll_before(deadline);)
        if (*lock & 1) {
            (*total)++;
            *lock = 1;
            iteration++;
        }
    reduce_results(true);
    return *total == ITERATIONS * creek_chip_ue_count();
}

static bool check_counter(uint32_t offset)
{
    volatile uint32_t *step = map_register(CREEK_CHIP_FPGA + offset);
    volatile uint32_t *value = step + 1;
    bool was_zero = *value == 0;
    reduce_results(true);
    for (int iteration = 0; iteration < ITERATIONS; iteration++)
        (void)*step;
    *step = 0;
    reduce_results(true);
    return was_zero && *value == (uint32_t)((ITERATIONS - 1) * creek_chip_ue_count());
}

static bool check_counters(void)
{
    bool first_bank = check_counter(COUNTERS);
    return check_counter(SECOND_COUNTERS + 47 * 8) && first_bank;
}

static bool check_timestamp(void)
{
    volatile uint64_t *timestamp = (volatile uint64_t *)CREEK_CHIP_SHARED_DRAM;
    if (is_last_ue())
        *timestamp = creek_chip_timestamp();
    reduce_results(true);
    uint64_t now = creek_chip_timestamp();
    return *timestamp < now && get_deadline() - now > now - *timestamp;
}

static bool check_cycle_rate(bool halting)
{
    uint64_t start = creek_chip_timestamp();
    uint64_t cycles = creek_chip_cycles();
    if (halting)
        usleep(MEASURED_MICROSECONDS);
    while (get_microseconds_since(start) < MEASURED_MICROSECONDS)
        creek_chip_relax();
    cycles = creek_chip_cycles() - cycles;
    return is_close((double)cycles / get_microseconds_since(start), creek_chip_mhz());
}

static bool check_clocks(void)
{
    return !is_first_ue() || check_cycle_rate(false);
}

static bool check_halt(void)
{
    return !is_first_ue() || check_cycle_rate(true);
}

/* Only ever slower, which is safe at any voltage. */
static bool check_divider(void)
{
    enum { DIVIDER_ONE = 1 << 8, ROUTER_RATIO_ONE = 1 << 19 };
    if (!is_first_ue())
        return true;
    volatile uint32_t *clock =
        map_register(CREEK_CHIP_REGISTERS(creek_chip_core()) + CLOCK_REGISTER);
    uint32_t before = *clock;
    double mhz = creek_chip_mhz();
    if (mhz <= 100)
        return false;
    *clock = before + DIVIDER_ONE + 7 * ROUTER_RATIO_ONE;
    bool holds = creek_chip_mhz() < mhz && check_cycle_rate(false);
    *clock = before;
    return holds;
}

static bool wait_for_interrupts(int count)
{
    for (uint64_t deadline = get_deadline(); interrupt_count < count && poll_before(deadline);)
        continue;
    return interrupt_count >= count;
}

static bool check_timer(void)
{
    if (!is_first_ue())
        return true;
    interrupt_count = 0;
    creek_chip_set_timer(MEASURED_MICROSECONDS / 4, count_interrupt);
    bool holds = wait_for_interrupts(1);
    uint64_t start = creek_chip_timestamp();
    holds = holds && wait_for_interrupts(5) &&
            is_close(get_microseconds_since(start), MEASURED_MICROSECONDS);
    creek_chip_set_timer(0, NULL);
    return holds;
}

static bool check_interrupts(void)
{
    bool holds = true;
    interrupt_count = 0;
    creek_chip_on_interrupt(count_interrupt);
    for (int iteration = 1; iteration <= ITERATIONS && reduce_results(holds); iteration++) {
        if (is_first_ue())
            creek_chip_interrupt(get_last_core());
        if (is_last_ue())
            holds = wait_for_interrupts(iteration);
    }
    return interrupt_count == (is_last_ue() ? ITERATIONS : 0);
}

const struct assumption register_assumptions[] = {
    {"lock: a test-and-set register admits one core at a time", check_lock},
    {"counters: the FPGA's counters can be loaded, and count up and down", check_counters},
    {"timestamp: all cores read one clock", check_timestamp},
    {"clocks: it runs at 125 MHz, and the tile at 1600 MHz over its divider", check_clocks},
    {"divider: a new one takes effect at once", check_divider},
    {"timer: the APIC counts core cycles", check_timer},
    {"halt: the timer wakes a halted core, whose cycle counter ran on", check_halt},
    {"interrupt: each one between cores arrives once, without a lock", check_interrupts},
    {NULL, NULL},
};
