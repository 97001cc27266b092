/* Lays out a core's private memory and turns paging on.
 *
 *   code | data, bss | launch data | page tables | heap ->      | guard | <- stack
 *
 * The heap is mapped as it grows. */
#include "arch/address_space.h"
#include "arch/p54c/cpu.h"
#include "arch/qemu/qemu.h"
#include "boot/entry.h"
#include "boot/image.h"

/* Enough for every address above private memory that can be mapped: 128 tables each for the
 * streaming window and shared DRAM, 64 for the program's window, 115 for one-sided communication,
 * 17 for the runtime's pages, and one for each slot of MPBs or registers. */
enum { TABLES_BEYOND_PRIVATE = 516 };

void creek_build_address_space(const struct creek_boot_block *block, int core,
                               uint32_t private_offset)
{
    uint32_t data = (uintptr_t)creek_data_start;
    uint32_t launch = block->launch_address;
    uint32_t pool = launch + creek_round_up_to_page(block->launch_bytes);
    uint32_t heap =
        pool + (block->private_bytes / CREEK_TABLE_SPAN + TABLES_BEYOND_PRIVATE) * CREEK_PAGE_BYTES;
    uint32_t stack = block->private_bytes - CREEK_STACK_BYTES;
    if (heap + CREEK_GUARD_BYTES + CREEK_STACK_BYTES > block->private_bytes)
        creek_halt(); /* the launcher refuses such an image, if it is told the board's true size */

    uint32_t read_only_offset = block->machine == CREEK_MACHINE_QEMU
                                    ? creek_qemu_get_private_offset(block, block->first_ue)
                                    : 0;
    struct creek_page_tables *tables = (void *)((uintptr_t)&creek_tables + private_offset);
    creek_init_page_tables(tables, pool + private_offset);
    creek_map_pages(tables, CREEK_IMAGE_BASE, CREEK_IMAGE_BASE + read_only_offset,
                    data - CREEK_IMAGE_BASE, CREEK_PAGE_READ_ONLY);
    creek_map_pages(tables, data, data + private_offset, launch - data, CREEK_PAGE_WRITE_BACK);
    creek_map_pages(tables, launch, launch + read_only_offset, pool - launch, CREEK_PAGE_READ_ONLY);
    creek_map_pages(tables, pool, pool + private_offset, heap - pool, CREEK_PAGE_WRITE_BACK);
    creek_map_pages(tables, stack, stack + private_offset, CREEK_STACK_BYTES,
                    CREEK_PAGE_WRITE_BACK);

    tables->offset = private_offset;
    *(uint32_t *)((uintptr_t)&creek_heap_start + private_offset) = heap;
    creek_enter_paging(tables->directory, block->private_bytes, core);
}
