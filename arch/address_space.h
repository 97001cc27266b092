/* This core's view of memory. A "core address" is what a core of the chip sends to its LUT; under
 * QEMU, RAM emulates it. */
#ifndef ARCH_ADDRESS_SPACE_H
#define ARCH_ADDRESS_SPACE_H

#include "arch/p54c/paging.h"

#include <stdint.h>

#define CREEK_GUARD_BYTES 0x100000u /* unmapped, below the stack */
#define CREEK_L2_BYTES    0x40000u

extern struct creek_page_tables creek_tables;
extern uint32_t creek_heap_start;

uint32_t creek_get_shared_dram_bytes(void);

/* Maps the heap up to `bytes` from its start, or returns false if it cannot be that large. */
bool creek_map_heap(uint32_t bytes);

bool creek_is_on_stack(uint32_t address);

/* Whether `address` is private memory that can be read without a fault. */
bool creek_is_readable(const void *address);

/* A second address for private memory, MPBT and write-through: whole lines stored there go straight
 * to DRAM, past any copy in the caches. Null for memory between 504 MiB and the stack. */
void *creek_map_streaming_alias(void *start, uint32_t bytes);

/* Zeroes private memory that has not been accessed since reset. Works before bss is cleared. */
void creek_clear_unused_memory(char *start, uint32_t bytes);

/* A message that cannot be in L2 costs a DRAM read and a write-back for each line. Written past the
 * caches it costs one write, after a flush that is amortised from about this length. */
#define CREEK_BYPASS_BYTES (384u * 1024)

/* Both addresses are page-aligned, and nothing is mapped at `address` yet. */
void creek_map(uint32_t address, uint32_t core_address, uint32_t bytes, enum creek_page_mode mode);

/* Maps all of the program's shared DRAM at CREEK_SHM_BASE on this core, or changes its mode. Until
 * then, each 4 MiB of it is mapped uncached by a page fault at its first use. */
void creek_map_shared_dram(enum creek_page_mode mode);

/* Boot does not map what the runtime does not use itself: shared DRAM, and the MPBs and registers
 * at the SCC's own addresses. Maps the region that holds `address`, or returns false if none does.
 * A call ahead of time avoids the page fault. */
bool creek_map_on_first_use(uint32_t address);

/* Whether `address` is the SCC's own for a tile or FPGA register. */
bool creek_is_register(uint32_t address);

/* Drains a partly written MPBT line from the write-combine buffer. */
void creek_drain_combined_stores(void);

/* Writes every modified line of L1 and L2 back and drops all lines. Interrupts are served during
 * the flush, which then takes longer. */
void creek_flush_caches(void);

/* Writes back and drops the lines that hold `bytes` at `start`, and any other
 * lines in their cache sets. The cost is proportional to `bytes`, up to that of a whole flush. */
void creek_flush_range(const volatile void *start, uint32_t bytes);

/* creek_flush_range for `bytes` at `core_address`, which need not be mapped. No flush makes an MPBT
 * store, and an interrupt handler may call any of them. */
void creek_flush_core_range(uint32_t core_address, uint32_t bytes);

/* If set, is called for a page fault that would otherwise be a crash, with interrupts blocked and
 * an initialised x87. Returns true to execute the instruction again. */
extern bool (*creek_page_fault_hook)(uint32_t address);

#endif
