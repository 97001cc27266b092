/* The tile and FPGA registers are RAM, on which the runtime's own calls do the right thing. A
 * program that goes to the SCC's addresses itself expects reads with side effects. So those pages
 * stay unmapped: each access faults, and runs for a single step on a page that holds the value. */
#include "arch/scc/registers.h"
#include "arch/address_space.h"
#include "arch/machine.h"
#include "arch/p54c/control.h"
#include "arch/p54c/descriptors.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/locks.h"
#include "arch/scc/lut.h"
#include "arch/uninitialised.h"

/* What `sccReset -g` and the release of both cores leave. */
enum { PINS_AFTER_RESET = 0x348DF8, L2_AFTER_RESET = 0x6CF, CLOCK_AFTER_RESET = 0xA8E2F0 };

void creek_qemu_init_registers(void)
{
    int divider = (int)((SCC_FAST_MHZ + creek_boot.core_mhz / 2) / creek_boot.core_mhz);
    for (int core = 0; core < CREEK_MAX_CORES; core++) {
        *creek_core_register(core, SCC_PINS, SCC_PINS_STRIDE) = PINS_AFTER_RESET;
        *creek_core_register(core, SCC_L2_CONFIG, SCC_L2_CONFIG_STRIDE) = L2_AFTER_RESET;
        *creek_tile_register(creek_get_tile(core), SCC_CLOCK) = CLOCK_AFTER_RESET;
        creek_set_tile_divider(creek_get_tile(core), divider);
        creek_release_lock(core);
        creek_qemu_write_default_lut(creek_core_register(core, SCC_LUT, SCC_LUT_STRIDE), core);
    }
    *creek_locate_word(CREEK_FPGA_WINDOW + SCC_FPGA_FAST_CLOCK) = SCC_FAST_MHZ;
}

static struct {
    uint32_t address; /* 0 unless a step is under way */
    uint32_t eflags;
    bool is_write;
} access;

static uint32_t shadow_page[CREEK_PAGE_BYTES / sizeof(uint32_t)]
    __attribute__((aligned(CREEK_PAGE_BYTES))) CREEK_UNINITIALISED;

static int get_register_offset(uint32_t address)
{
    return (int)(address % CREEK_SLOT_BYTES);
}

static volatile uint32_t *get_backing_word(uint32_t address)
{
    if (address >= SCC_FPGA)
        return creek_locate_word(CREEK_FPGA_WINDOW + (address - SCC_FPGA));
    return creek_tile_register(creek_get_addressed_tile(address, creek_my_core),
                               get_register_offset(address));
}

/* Returns the core whose register at `offset` and `stride` lies at `address`, or -1. */
static int find_owning_core(uint32_t address, int offset, int stride)
{
    int distance = get_register_offset(address) - offset;
    if (address >= SCC_FPGA || (distance != 0 && distance != stride))
        return -1;
    return creek_get_addressed_tile(address, creek_my_core) * 2 + (distance != 0);
}

static bool is_counter_step(uint32_t address)
{
    return address >= SCC_FPGA + SCC_FPGA_COUNTERS && address % 8 == 0;
}

static uint32_t read_register(uint32_t address)
{
    int lock = find_owning_core(address, SCC_LOCK, SCC_LOCK_STRIDE);
    if (lock >= 0)
        return creek_try_lock(lock);
    if (is_counter_step(address))
        return __atomic_fetch_add(get_backing_word(address) + 1, 1, __ATOMIC_RELAXED);
    if (address == SCC_FPGA + SCC_FPGA_TIMESTAMP)
        return (uint32_t)creek_read_timestamp();
    if (address == SCC_FPGA + SCC_FPGA_TIMESTAMP + 4)
        return (uint32_t)(creek_read_timestamp() >> 32);
    int first_core = find_owning_core(address, SCC_TILE_ID, 0);
    return first_core >= 0 ? creek_get_tile_id(first_core + creek_my_core % 2)
                           : *get_backing_word(address);
}

static void write_register(uint32_t address, uint32_t value)
{
    int lock = find_owning_core(address, SCC_LOCK, SCC_LOCK_STRIDE);
    int pins = find_owning_core(address, SCC_PINS, SCC_PINS_STRIDE);
    if (lock >= 0)
        creek_release_lock(lock);
    else if (is_counter_step(address))
        __atomic_fetch_sub(get_backing_word(address) + 1, 1, __ATOMIC_RELAXED);
    else if (pins >= 0 && value & SCC_INTERRUPT_PIN)
        creek_qemu_interrupt(pins, CREEK_VECTOR_CORE);
    else
        *get_backing_word(address) = value;
}

static uint32_t *get_shadow_word(void)
{
    return &shadow_page[access.address % CREEK_PAGE_BYTES / sizeof *shadow_page];
}

static void map_shadow_page(enum creek_page_mode mode)
{
    creek_map(access.address & -(uint32_t)CREEK_PAGE_BYTES, (uintptr_t)shadow_page,
              sizeof shadow_page, mode);
    creek_flush_tlb();
}

bool creek_qemu_begin_access(uint32_t address, bool is_write, uint32_t *eflags)
{
    if (access.address)
        return false; /* one instruction, two pages of registers */
    access.address = address & -(uint32_t)sizeof *shadow_page;
    access.is_write = is_write;
    access.eflags = *eflags;
    *get_shadow_word() =
        is_write ? *get_backing_word(access.address) : read_register(access.address);
    map_shadow_page(CREEK_PAGE_WRITE_BACK);
    *eflags = (*eflags & ~(uint32_t)EFLAGS_INTERRUPTS) | EFLAGS_STEP;
    return true;
}

bool creek_qemu_end_access(uint32_t *eflags)
{
    if (!access.address)
        return false;
    if (access.is_write)
        write_register(access.address, *get_shadow_word());
    map_shadow_page(CREEK_PAGE_ABSENT);
    access.address = 0;
    *eflags = (*eflags & ~(uint32_t)EFLAGS_STEP) | (access.eflags & EFLAGS_INTERRUPTS);
    return true;
}
