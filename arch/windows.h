/* The runtime's own address ranges. The devices share one page table with the uncached MPBs:
 * at the SCC's own addresses, 16 MiB apart, each would need a table, and all one set of the TLB. */
#ifndef ARCH_WINDOWS_H
#define ARCH_WINDOWS_H

#include "abi/memory_map.h"

#define CREEK_REGISTER_WINDOW (CREEK_MPB_UNCACHED_WINDOW + 0x200000) /* tile after tile */
#define CREEK_FPGA_WINDOW     (CREEK_MPB_UNCACHED_WINDOW + 0x240000)
#define CREEK_VOLTAGE_WINDOW  (CREEK_MPB_UNCACHED_WINDOW + 0x250000)
#define CREEK_APIC_WINDOW     (CREEK_MPB_UNCACHED_WINDOW + 0x251000)
#define CREEK_HPET_WINDOW     (CREEK_MPB_UNCACHED_WINDOW + 0x252000) /* QEMU only */

/* A private page that is never read, mapped MPBT. */
#define CREEK_DRAIN_WINDOW (CREEK_MPB_UNCACHED_WINDOW + 0x253000)

/* Unused addresses in the slot of the tile's own MPB, whose latency is lower than DRAM's.
 * They are read only to evict other lines from L2. */
#define CREEK_EVICTION_SOURCE 0xD8040000u
#define CREEK_EVICTION_WINDOW (CREEK_MPB_UNCACHED_WINDOW + 0x300000)
#define CREEK_EVICTION_BYTES  0x80000

/* Eviction addresses for flushes of single sets, which arch/scc/caches.c maps at first use. */
#define CREEK_SET_EVICTION_SOURCE (CREEK_EVICTION_SOURCE + CREEK_EVICTION_BYTES)
#define CREEK_L1_EVICTION_SOURCE  0xA0000u /* unused private memory below the image */
#define CREEK_SET_EVICTION_WINDOW 0xDBC00000u

/* A second mapping of private memory: its first addresses, then the stack. */
#define CREEK_STREAMING_WINDOW       0x60000000u
#define CREEK_STREAMING_WINDOW_BYTES 0x20000000u

/* Where the mappings that a program asks for go. */
#define CREEK_PROGRAM_WINDOW       0xA0000000u
#define CREEK_PROGRAM_WINDOW_BYTES 0x10000000u

/* For rcce/rma: window memory cached and MPBT, and the request queues. memcpy treats the first
 * range as private memory. */
#define CREEK_RMA_CACHED_WINDOW       0x54000000u
#define CREEK_RMA_CACHED_WINDOW_BYTES 0x0C000000u
#define CREEK_RMA_MPBT_WINDOW         0xB0000000u
#define CREEK_RMA_MPBT_WINDOW_BYTES   0x10000000u
#define CREEK_RMA_QUEUE_WINDOW        0xDB000000u
#define CREEK_RMA_QUEUE_WINDOW_BYTES  0x00C00000u

#define CREEK_HANDSHAKE_BASE (CREEK_CHANNEL_BASE + CREEK_CHANNEL_BYTES) /* one page */

#endif
