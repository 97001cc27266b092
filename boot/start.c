/* From paging to main. */
#include "arch/address_space.h"
#include "arch/machine.h"
#include "arch/p54c/apic.h"
#include "arch/p54c/cpu.h"
#include "arch/p54c/descriptors.h"
#include "arch/p54c/x87.h"
#include "arch/qemu/qemu.h"
#include "arch/scc/mpb.h"
#include "arch/scc/registers.h"
#include "boot/entry.h"
#include "boot/image.h"
#include "boot/traps.h"
#include "libc_glue/arguments.h"
#include "libc_glue/host/channel.h"

#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv, char **envp);
void __libc_init_array(void); /* NOLINT: newlib's names */
void __libc_fini_array(void); /* NOLINT */

__attribute__((section(".boot_block"))) struct creek_boot_block creek_boot = {
    .magic = CREEK_BOOT_MAGIC,
    .version = CREEK_ABI_VERSION,
    .launch_address = (uintptr_t)creek_image_end,
};

/* `count` regions from consecutive LUT slots, side by side. */
struct window {
    uint32_t address, core_address, count, bytes;
    enum creek_page_mode mode;
};

static const struct window windows[] = {
    {CREEK_REGISTER_WINDOW, SCC_TILE_REGISTERS, SCC_TILES, SCC_TILE_REGISTER_BYTES,
     CREEK_PAGE_UNCACHED},
    {CREEK_FPGA_WINDOW, SCC_FPGA, 1, SCC_FPGA_BYTES, CREEK_PAGE_UNCACHED},
    {CREEK_VOLTAGE_WINDOW, SCC_VOLTAGE_CONTROLLER, 1, CREEK_PAGE_BYTES, CREEK_PAGE_UNCACHED},
    {CREEK_APIC_WINDOW, APIC_BASE, 1, CREEK_PAGE_BYTES, CREEK_PAGE_UNCACHED},
    {CREEK_EVICTION_WINDOW, CREEK_EVICTION_SOURCE, 1, CREEK_EVICTION_BYTES, CREEK_PAGE_READ_ONLY},
    {CREEK_DRAIN_WINDOW, CREEK_IMAGE_BASE - CREEK_PAGE_BYTES, 1, CREEK_PAGE_BYTES,
     CREEK_PAGE_MPBT_WRITE_THROUGH},
    {CREEK_CHANNEL_BASE, CREEK_CHANNEL_BASE, 1, CREEK_STAGING_OFFSET, CREEK_PAGE_UNCACHED},
};

/* Copy 0 is the MPB itself; the others are its DRAM shadows. */
static void map_mpb(int core, uint32_t copy_index, uint32_t core_address)
{
    uint32_t offset = copy_index * CREEK_MPB_SHADOW_STRIDE + (uint32_t)core * CREEK_MPB_STRIDE;
    creek_map(CREEK_MPB_WINDOW + offset, core_address, CREEK_MPB_BYTES,
              CREEK_PAGE_MPBT_WRITE_THROUGH);
    creek_map(CREEK_MPB_UNCACHED_WINDOW + offset, core_address, CREEK_MPB_BYTES,
              CREEK_PAGE_UNCACHED);
}

static void map_windows(void)
{
    for (int core = 0; core < CREEK_MAX_CORES; core++)
        map_mpb(core, 0,
                CREEK_MPB_BASE + (uint32_t)(creek_get_tile(core) * CREEK_SLOT_BYTES +
                                            core % 2 * CREEK_MPB_BYTES));
    for (const struct window *w = windows; w < windows + sizeof windows / sizeof *w; w++)
        for (uint32_t i = 0; i < w->count; i++)
            creek_map(w->address + i * w->bytes, w->core_address + i * CREEK_SLOT_BYTES, w->bytes,
                      w->mode);
    if (creek_is_under_qemu())
        creek_map(CREEK_HPET_WINDOW, HPET_BASE, CREEK_PAGE_BYTES, CREEK_PAGE_UNCACHED);
}

static void map_staging_area(int core)
{
    uint32_t area = creek_get_staging_area(core);
    creek_map(area, area, CREEK_STAGING_BYTES, CREEK_PAGE_MPBT_WRITE_THROUGH);

    uint32_t shadow = area + CREEK_STAGING_BYTES - CREEK_MPB_SHADOWS * CREEK_MPB_BYTES;
    for (uint32_t i = 1; i <= CREEK_MPB_SHADOWS; i++, shadow += CREEK_MPB_BYTES)
        map_mpb(core, i, shadow);
}

/* A line that is only ever written would stay out of the caches, and take each store to DRAM. */
static void warm_stack(void)
{
    enum { TYPICAL_STACK_BYTES = 0x4000 };
    for (uint32_t depth = CREEK_LINE_BYTES; depth <= TYPICAL_STACK_BYTES; depth += CREEK_LINE_BYTES)
        creek_prefetch((const char *)(creek_boot.private_bytes - depth));
}

/* The launcher raises LINT1 to obtain a backtrace at a timeout. */
static void enable_nmi(void)
{
    creek_apic_write(APIC_TASK_PRIORITY, CREEK_VECTOR_QEMU_TICK);
    creek_apic_write(APIC_SPURIOUS, APIC_ENABLED | CREEK_VECTOR_SPURIOUS);
    creek_apic_write(APIC_LINT1, APIC_DELIVER_NMI);
}

void creek_start(int core)
{
    creek_clear_unused_memory(creek_data_end, (uintptr_t)creek_bss_end - (uintptr_t)creek_data_end);
    creek_set_identity(core);
    if (creek_my_ue < 0)
        creek_halt(); /* flashed and released, but not one of the run's cores */

    creek_install_traps();
    map_windows();
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++)
        map_staging_area(creek_boot.core_of_ue[ue]);
    enable_nmi();
    creek_channel_open();
    warm_stack();
    creek_run_boot_handshake();

    creek_unpack_arguments();
    creek_x87_write_control_word((uint16_t)(uintptr_t)creek_x87_control_word);
    atexit(__libc_fini_array);
    __libc_init_array();
    struct creek_arguments arguments = creek_copy_main_arguments();
    exit(main(arguments.count, arguments.values, environ));
}
