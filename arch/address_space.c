#include "arch/address_space.h"

#include "arch/interrupts.h"
#include "arch/machine.h"
#include "arch/p54c/apic.h"
#include "arch/p54c/control.h"
#include "arch/p54c/strings.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/registers.h"

#include <string.h>

/* Filled in before bss is zeroed. */
__attribute__((section(".data"))) struct creek_page_tables creek_tables;
__attribute__((section(".data"))) uint32_t creek_heap_start;

/* `bytes` at the start of each of `slots` LUT slots. */
struct device {
    uint32_t base, slots, bytes;
    enum creek_page_mode mode;
};

static const struct device devices[] = {
    {CREEK_MPB_BASE, SCC_TILES + 1, 2 * CREEK_MPB_BYTES, CREEK_PAGE_MPBT_WRITE_THROUGH},
    {SCC_TILE_REGISTERS, SCC_TILES + 1, SCC_TILE_REGISTER_BYTES, CREEK_PAGE_UNCACHED},
    {SCC_FPGA, 1, SCC_FPGA_BYTES, CREEK_PAGE_UNCACHED},
    {SCC_VOLTAGE_CONTROLLER, 1, CREEK_PAGE_BYTES, CREEK_PAGE_UNCACHED},
    {APIC_BASE, 1, CREEK_PAGE_BYTES, CREEK_PAGE_UNCACHED},
};

bool (*creek_page_fault_hook)(uint32_t address);
static uint32_t mapped_heap_bytes;
static bool is_all_shared_dram_mapped;
static enum creek_page_mode shared_dram_mode = CREEK_PAGE_ABSENT;

static uint32_t get_stack_bottom(void)
{
    return creek_boot.private_bytes - CREEK_STACK_BYTES;
}

uint32_t creek_get_shared_dram_bytes(void)
{
    return creek_boot.shm_mib << 20;
}

void creek_map(uint32_t address, uint32_t core_address, uint32_t bytes, enum creek_page_mode mode)
{
    uint32_t physical =
        creek_is_under_qemu() ? creek_qemu_translate_address(core_address) : core_address;
    creek_map_pages(&creek_tables, address, physical, bytes, mode);
}

bool creek_map_heap(uint32_t bytes)
{
    if (bytes > get_stack_bottom() - CREEK_GUARD_BYTES - creek_heap_start)
        return false;
    if (bytes > mapped_heap_bytes) {
        uint32_t end = creek_heap_start + mapped_heap_bytes;
        creek_map(end, end, bytes - mapped_heap_bytes, CREEK_PAGE_WRITE_BACK);
        mapped_heap_bytes = creek_round_up_to_page(bytes);
    }
    return true;
}

bool creek_is_on_stack(uint32_t address)
{
    return address - get_stack_bottom() < CREEK_STACK_BYTES;
}

bool creek_is_readable(const void *address)
{
    uint32_t value = (uintptr_t)address;
    return creek_is_on_stack(value) ||
           (value >= CREEK_IMAGE_BASE && value < creek_heap_start + mapped_heap_bytes);
}

void *creek_map_streaming_alias(void *start, uint32_t bytes)
{
    enum { LOW_BYTES = CREEK_STREAMING_WINDOW_BYTES - CREEK_STACK_BYTES, CHUNK_BYTES = 0x80000 };
    /* Boot clears bss through the alias, so this cannot lie in bss. */
    __attribute__((
        section(".data"))) static uint32_t mapped[CREEK_STREAMING_WINDOW_BYTES / CHUNK_BYTES / 32];
    uint32_t address = (uintptr_t)start;
    uint32_t shift = creek_is_on_stack(address) ? LOW_BYTES - get_stack_bottom() : 0;
    if (!creek_is_on_stack(address) && (uint64_t)address + bytes > LOW_BYTES)
        return NULL;
    uint32_t offset = address + shift;
    for (uint32_t chunk = offset / CHUNK_BYTES; chunk * CHUNK_BYTES < offset + bytes; chunk++) {
        if (mapped[chunk / 32] & 1u << chunk % 32)
            continue;
        creek_map(CREEK_STREAMING_WINDOW + chunk * CHUNK_BYTES, chunk * CHUNK_BYTES - shift,
                  CHUNK_BYTES, CREEK_PAGE_MPBT_WRITE_THROUGH);
        mapped[chunk / 32] |= 1u << chunk % 32;
    }
    return (void *)(CREEK_STREAMING_WINDOW + offset);
}

void creek_clear_unused_memory(char *start, uint32_t bytes)
{
    if (creek_is_under_qemu())
        return; /* its RAM is zero, and costs the host nothing until it is accessed */
    /* No line of the range is cached, so it is streamed without the flush that memset would need.
     * A range that fits in L2 is better left there. */
    uint32_t head = -(uintptr_t)start % CREEK_LINE_BYTES;
    uint32_t body = (bytes - head) & -(uint32_t)CREEK_LINE_BYTES;
    void *alias = bytes > CREEK_L2_BYTES ? creek_map_streaming_alias(start + head, body) : NULL;
    if (!alias) {
        memset(start, 0, bytes);
        return;
    }
    memset(start, 0, head);
    memset(start + head + body, 0, bytes - head - body);
    creek_fill_words(alias, 0, body / sizeof(uint32_t));
    if (creek_is_interruptible())
        creek_drain_combined_stores();
}

void creek_map_shared_dram(enum creek_page_mode mode)
{
    if (mode == shared_dram_mode)
        return;
    if (shared_dram_mode != CREEK_PAGE_ABSENT && shared_dram_mode != CREEK_PAGE_UNCACHED)
        creek_flush_caches();
    shared_dram_mode = mode; /* first, for a handler that faults on the unmapped part */
    creek_map(CREEK_SHM_BASE, CREEK_SHM_BASE, creek_get_shared_dram_bytes(), mode);
    creek_flush_tlb();
    is_all_shared_dram_mapped = true;
}

static const struct device *find_device(uint32_t address)
{
    for (const struct device *device = devices; device < devices + sizeof devices / sizeof *device;
         device++)
        if ((address - device->base) / CREEK_SLOT_BYTES < device->slots &&
            (address - device->base) % CREEK_SLOT_BYTES < device->bytes)
            return device;
    return NULL;
}

bool creek_is_register(uint32_t address)
{
    return address >= SCC_TILE_REGISTERS && address < SCC_VOLTAGE_CONTROLLER &&
           find_device(address);
}

bool creek_map_on_first_use(uint32_t address)
{
    if (address - CREEK_SHM_BASE < creek_get_shared_dram_bytes()) {
        uint32_t start = address & -CREEK_TABLE_SPAN;
        uint32_t remaining_bytes = CREEK_SHM_BASE + creek_get_shared_dram_bytes() - start;
        if (!is_all_shared_dram_mapped)
            creek_map(start, start,
                      remaining_bytes < CREEK_TABLE_SPAN ? remaining_bytes : CREEK_TABLE_SPAN,
                      shared_dram_mode == CREEK_PAGE_ABSENT ? CREEK_PAGE_UNCACHED
                                                            : shared_dram_mode);
        return true;
    }
    const struct device *device = find_device(address);
    if (device && !(creek_is_under_qemu() && creek_is_register(address))) {
        uint32_t start = address - (address - device->base) % CREEK_SLOT_BYTES;
        creek_map(start, start, device->bytes, device->mode);
    }
    return device;
}
