/* After Intel's Rocky Lake system FPGA guide, version 0.9.2. Touching any other register can hang
 * the chip, so the model refuses to. */
#include "tools/sccmodel/fpga.h"

#include "tools/sccmodel/board.h"
#include "tools/sccmodel/power.h"
#include "tools/sccmodel/scheduler.h"
#include "tools/sccmodel/storage.h"
#include "tools/sccmodel/tile.h"

#include <stddef.h>

enum {
    TIMESTAMP_LOW = 0x8224,
    TIMESTAMP_HIGH = 0x8228,
    FAST_CLOCK = 0x8230,
    DIMM_SIZES = 0x8234,
    PRIVATE_SLOTS = 0x8244,
    ISLAND_VOLTAGES = 0x8400,
    SUPPLY_VOLTAGE = 0x841C,
    SUPPLY_CURRENT = 0x8424,
    INTERRUPT_STATUS = 0xD000,
    INTERRUPT_MASK = 0xD200,
    INTERRUPT_CLEAR = 0xD400,
    INTERRUPT_REQUEST = 0xD600,
    INTERRUPT_PIN = 0xD800,
    COUNTERS_LOW = 0xE000,
    COUNTERS_HIGH = 0xF000,
};

enum { TIMESTAMP_MHZ = 125, FIRST_IPI_BIT = 6, BANK_BYTES = 8 * CORES };

static uint32_t fast_clock, dimm_sizes, private_slots;
static uint32_t interrupt_status[2 * CORES], interrupt_mask[2 * CORES], interrupt_pin[CORES];
static struct register_value counters[2 * CORES];

void fpga_power_on(void)
{
    fast_clock = FAST_CLOCK_MHZ;
    dimm_sizes = 0x5555U * (unsigned)(__builtin_ctz(board.gigabytes) - 3);
    private_slots = 0x14;
    for (unsigned i = 0; i < 2 * CORES; i++) {
        interrupt_mask[i] = UINT32_MAX;
        counters[i].bits = (uint32_t)board_get_random(i);
    }
}

static bool is_in_bank(uint32_t offset, uint32_t bank)
{
    return offset - bank < BANK_BYTES;
}

static struct register_value *find_counter(uint32_t offset)
{
    if (is_in_bank(offset, COUNTERS_LOW))
        return &counters[(offset - COUNTERS_LOW) / 8];
    return is_in_bank(offset, COUNTERS_HIGH) ? &counters[CORES + (offset - COUNTERS_HIGH) / 8]
                                             : NULL;
}

static uint32_t *find_storage_register(uint32_t offset)
{
    if (is_in_bank(offset, INTERRUPT_MASK))
        return &interrupt_mask[(offset - INTERRUPT_MASK) / 4];
    if (offset - INTERRUPT_PIN < sizeof interrupt_pin)
        return &interrupt_pin[(offset - INTERRUPT_PIN) / 4];
    if (offset == FAST_CLOCK)
        return &fast_clock;
    if (offset == DIMM_SIZES)
        return &dimm_sizes;
    return offset == PRIVATE_SLOTS ? &private_slots : NULL;
}

static void update_pin(size_t core)
{
    if ((interrupt_status[2 * core] & ~interrupt_mask[2 * core]) |
        (interrupt_status[2 * core + 1] & ~interrupt_mask[2 * core + 1]))
        tile_raise_pin((unsigned)core, interrupt_pin[core] & 1);
}

static void request_interrupts(unsigned sender, uint64_t targets)
{
    unsigned bit = FIRST_IPI_BIT + sender;
    for (targets &= ALL_CORES; targets;) {
        unsigned target = pop_lowest_bit(&targets);
        interrupt_status[2 * target + bit / 32] |= 1U << bit % 32;
        update_pin(target);
    }
}

/* The guide omits the sensors; docs/model.md gives their source. The registers are shifted by one
 * against the islands' numbers (Intel's bug 328). */
static uint32_t read_voltage_sensor(uint32_t offset)
{
    enum {
        ISLAND_NANOVOLTS_PER_UNIT = 25177,
        SUPPLY_MICROVOLTS_PER_UNIT = 250,
        SUPPLY_MICROVOLTS = 3300000
    };
    static const unsigned islands[] = {7, 0, 1, 2, 3, 4, 5};
    if (offset == SUPPLY_VOLTAGE)
        return SUPPLY_MICROVOLTS / SUPPLY_MICROVOLTS_PER_UNIT;
    unsigned microvolts = power_get_microvolts(islands[(offset - ISLAND_VOLTAGES) / 4]);
    return (microvolts * 1000 + ISLAND_NANOVOLTS_PER_UNIT / 2) / ISLAND_NANOVOLTS_PER_UNIT;
}

enum register_read fpga_read(uint32_t offset, struct register_value *value)
{
    struct register_value *counter = find_counter(offset);
    if (counter) {
        *value = *counter;
        if (offset % 8)
            return READ_STABLE;
        *counter = (struct register_value){counter->bits + 1, storage_next_sequence()};
        return READ_SIDE_EFFECT;
    }
    if (offset == TIMESTAMP_LOW || offset == TIMESTAMP_HIGH) {
        uint64_t timestamp = scheduler_get_time() * TIMESTAMP_MHZ / FAST_CLOCK_MHZ;
        value->bits = (uint32_t)(offset == TIMESTAMP_LOW ? timestamp : timestamp >> 32);
        return READ_VOLATILE;
    }
    if (offset >= ISLAND_VOLTAGES && offset <= SUPPLY_VOLTAGE) {
        value->bits = read_voltage_sensor(offset);
        return READ_VOLATILE;
    }
    if (offset == SUPPLY_CURRENT) /* reads as 0: there is no measurement to calibrate on */
        return READ_STABLE;
    const uint32_t *storage = is_in_bank(offset, INTERRUPT_STATUS)
                                  ? &interrupt_status[(offset - INTERRUPT_STATUS) / 4]
                                  : find_storage_register(offset);
    if (!storage)
        return READ_UNDEFINED;
    value->bits = *storage;
    return READ_STABLE;
}

bool fpga_write(uint32_t offset, uint32_t value)
{
    struct register_value *counter = find_counter(offset);
    uint32_t *storage = find_storage_register(offset);
    if (counter) {
        *counter = (struct register_value){offset % 8 ? value : counter->bits - 1,
                                           storage_next_sequence()};
    } else if (storage) {
        *storage = value;
        if (is_in_bank(offset, INTERRUPT_MASK))
            update_pin((offset - INTERRUPT_MASK) / 8);
    } else if (is_in_bank(offset, INTERRUPT_CLEAR)) {
        interrupt_status[(offset - INTERRUPT_CLEAR) / 4] &= ~value;
        update_pin((offset - INTERRUPT_CLEAR) / 8);
    } else if (is_in_bank(offset, INTERRUPT_REQUEST)) {
        request_interrupts((offset - INTERRUPT_REQUEST) / 8, (uint64_t)value << offset % 8 * 8);
    } else {
        return false;
    }
    return true;
}
