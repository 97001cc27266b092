/* Dividers and voltages, written as Intel's RCCE_power_management.c writes them. Under QEMU the
 * registers are RAM, which remembers a divider or voltage and changes nothing. */
#include "arch/machine.h"
#include "arch/scc/registers.h"
#include "arch/scc/sensors.h"

enum {
    DIVIDER_SHIFT = 8,
    DIVIDER_MASK = 0xF,
    ROUTER_RATIO_SHIFT = 19,
    ROUTER_RATIO_MASK = 0x7F,
    ROUTER_RATIO_PER_DIVIDER = 7,
};

enum { VOLTAGE_COMMAND = 0x10000, ISLAND_SHIFT = 8, MICROVOLTS_PER_STEP = 6250 };

int creek_get_tile_divider(int tile)
{
    return (int)(*creek_tile_register(tile, SCC_CLOCK) >> DIVIDER_SHIFT & DIVIDER_MASK) + 1;
}

void creek_set_tile_divider(int tile, int divider)
{
    volatile uint32_t *clock = creek_tile_register(tile, SCC_CLOCK);
    uint32_t fields = DIVIDER_MASK << DIVIDER_SHIFT | ROUTER_RATIO_MASK << ROUTER_RATIO_SHIFT;
    *clock = (*clock & ~fields) | (uint32_t)(divider - 1) << DIVIDER_SHIFT |
             (uint32_t)(divider * ROUTER_RATIO_PER_DIVIDER) << ROUTER_RATIO_SHIFT;
}

static const uint8_t island_of_domain[] = {4, 5, 7, 0, 1, 3}; /* 2 and 6 feed the mesh */

/* The value of one count of each sensor. */
static const double ISLAND_VOLTS = 25.177e-6;
static const double SUPPLY_VOLTS = 0.25e-3;
static const double SUPPLY_AMPERES = 6.249025e-3;

/* Each island's reading appears one register late, and island 7's first (Intel's bug 328). */
static volatile uint32_t *get_island_sensor(int domain)
{
    return creek_locate_word(CREEK_FPGA_WINDOW + SCC_FPGA_ISLAND_VOLTAGES) +
           (island_of_domain[domain] + 1) % 8;
}

double creek_read_domain_volts(int domain)
{
    uint32_t counts = *get_island_sensor(domain);
    return counts == 0 && creek_is_under_qemu() ? 1.1 : counts * ISLAND_VOLTS;
}

double creek_read_supply_volts(void)
{
    return creek_is_under_qemu()
               ? 3.3
               : *creek_locate_word(CREEK_FPGA_WINDOW + SCC_FPGA_SUPPLY_VOLTAGE) * SUPPLY_VOLTS;
}

double creek_read_supply_amperes(void)
{
    return *creek_locate_word(CREEK_FPGA_WINDOW + SCC_FPGA_SUPPLY_CURRENT) * SUPPLY_AMPERES;
}

void creek_request_voltage(int domain, int millivolts)
{
    if (creek_is_under_qemu())
        *get_island_sensor(domain) = (uint32_t)(millivolts / (1000 * ISLAND_VOLTS));
    *creek_locate_word(CREEK_VOLTAGE_WINDOW) =
        (uint32_t)(VOLTAGE_COMMAND | island_of_domain[domain] << ISLAND_SHIFT |
                   millivolts * 1000 / MICROVOLTS_PER_STEP);
}

/* The controller has no status. It stalls a command while the previous one is in progress. */
void creek_wait_for_voltage(int domain, int millivolts)
{
    creek_request_voltage(domain, millivolts);
    creek_request_voltage(domain, millivolts);
}
