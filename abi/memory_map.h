/* The addresses that a program sees on every machine. Shared by C, assembly, the linker script
 * and the launcher.
 *
 *   0x00000000  unmapped, to catch null pointers
 *   0x00100000  the image: code (read-only), data, bss; then launch data, heap, guard, stack
 *   0x80000000  the program's shared DRAM
 *   0xC0000000  the MPBs at the SCC's addresses, one 16 MiB slot per tile; 0xD8 is the own tile
 *   0xD9005000  the MPBs again, in core order, spaced so that they spread over the TLB
 *   0xDA00D000  that window again, uncached: a store is not buffered
 *   0xDC000000  the runtime's shared DRAM, one slot per memory controller
 *   0xE0000000  tile registers, one slot per tile; 0xF8 is the own tile
 *
 * Cached MPB mappings and the staging areas are MPBT and write-through, so CL1INVMB never loses a
 * store. The host channel is uncached. */
#ifndef ABI_MEMORY_MAP_H
#define ABI_MEMORY_MAP_H

#define CREEK_MAX_CORES  48
#define CREEK_LINE_BYTES 32
#define CREEK_PAGE_BYTES 0x1000
#define CREEK_SLOT_BYTES 0x1000000 /* what one LUT entry maps */

#define CREEK_IMAGE_BASE  0x00100000
#define CREEK_STACK_BYTES 0x800000

#define CREEK_SHM_BASE        0x80000000
#define CREEK_SHM_DEFAULT_MIB 64
#define CREEK_SHM_MAX_MIB     512

#define CREEK_MPB_BYTES           0x2000
#define CREEK_MPB_BASE            0xC0000000
#define CREEK_MPB_WINDOW          0xD9005000
#define CREEK_MPB_UNCACHED_WINDOW 0xDA00D000
/* From core to core in a window. An odd number of pages reaches all 16 sets of the TLB, and the
 * windows begin clear of set 0, where the first page of every other region falls. */
#define CREEK_MPB_STRIDE 0x3000

/* sccKit gives every core page S of each memory controller as shared DRAM, and leaves S+1 to S+3
 * free on every board size. Boot maps page S+2 of controller m at CREEK_RUNTIME_BASE + m slots. */
#define CREEK_RUNTIME_BASE        0xDC000000
#define CREEK_RUNTIME_PAGE_OFFSET 2

/* The first 4 MiB of controller 0's runtime page: the host channel, then words for boot and arch.
 */
#define CREEK_CHANNEL_BASE  CREEK_RUNTIME_BASE
#define CREEK_CHANNEL_BYTES 0x300000
/* A word for each UE, for the kernels' dynamic schedules. */
#define CREEK_KERNEL_CURSORS (CREEK_CHANNEL_BASE + CREEK_CHANNEL_BYTES + 0x10000)

/* From there on, in each runtime page: one area per core, on that core's own controller, through
 * which the runtime may pass bulk data. */
#define CREEK_STAGING_OFFSET 0x400000
#define CREEK_STAGING_BYTES  0x100000

/* A staging area ends with two DRAM shadows of its core's MPB, used when the MPB is full. Both MPB
 * windows repeat for them, one and two strides on, for the cores of the run. */
#define CREEK_MPB_SHADOWS       2
#define CREEK_MPB_SHADOW_STRIDE 0xA0000

#endif
