/* The SCC itself, for experiments. These calls work with or without RCCE_init. On failure they
 * return -1 or a null pointer and set errno; a bad argument gives EINVAL. See docs/chip.md. */
#ifndef CREEKBED_CHIP_H
#define CREEKBED_CHIP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* "qemu", "model" or "scc". */
const char *creek_chip_machine(void);

/* Cores have their physical numbers, 0 to 47. A UE is a rank in the run. */
int creek_chip_core(void);
int creek_chip_ue(void);
int creek_chip_ue_count(void);
int creek_chip_core_of_ue(int ue);

int creek_chip_column(int core);
int creek_chip_row(int core);
int creek_chip_controller(int core);
int creek_chip_hops(int core, int other);

#define CREEK_CHIP_TIMESTAMP_HZ 125000000

/* This core's cycles; the clock that all cores share; this tile's present frequency. */
uint64_t creek_chip_cycles(void);
uint64_t creek_chip_timestamp(void);
double creek_chip_mhz(void);

/* The voltage domain of a core, 0 to 5, as RCCE_power_domain numbers them. */
int creek_chip_voltage_domain(int core);

/* The board's sensors: a domain's voltage, and the whole chip's 3.3 V supply. Only a board measures
 * current and power; elsewhere those two calls give ENOTSUP. */
double creek_chip_read_volts(int domain);
double creek_chip_read_supply_volts(void);
double creek_chip_read_supply_amperes(void);
double creek_chip_read_watts(void);

/* Core addresses: what a core sends to its look-up table (LUT), which has a slot for each 16 MiB.
 */
#define CREEK_CHIP_SLOT_BYTES  0x1000000u
#define CREEK_CHIP_MPB_BYTES   0x2000u
#define CREEK_CHIP_SHARED_DRAM 0x80000000u
#define CREEK_CHIP_MPB(core)                                                                       \
    (0xC0000000u + (uint32_t)(core) / 2 * CREEK_CHIP_SLOT_BYTES +                                  \
     (uint32_t)(core) % 2 * CREEK_CHIP_MPB_BYTES)
#define CREEK_CHIP_REGISTERS(core) (0xE0000000u + (uint32_t)(core) / 2 * CREEK_CHIP_SLOT_BYTES)
#define CREEK_CHIP_FPGA            0xF9000000u

size_t creek_chip_shared_bytes(void);

enum creek_chip_cache {
    CREEK_CHIP_UNCACHED,
    CREEK_CHIP_WRITE_BACK,
    CREEK_CHIP_WRITE_THROUGH,
    CREEK_CHIP_MPBT, /* L1 only, stores combined; an invalidation loses a store that hit in L1 */
    CREEK_CHIP_MPBT_WRITE_THROUGH
};

/* ENOMEM beyond 128 mappings or 256 MiB; ENXIO if no memory or device has the addresses. */
void *creek_chip_map(uint32_t core_address, size_t bytes, enum creek_chip_cache cache);
int creek_chip_unmap(const volatile void *pointer);

/* Drops every MPBT line from L1. */
void creek_chip_invalidate(void);
/* Writes out a partly written MPBT line. */
void creek_chip_drain(void);
/* Writes L1 and L2 back and empties them. */
void creek_chip_flush(void);
/* Writes back and drops the cached lines of `bytes` at `start`, in time proportional to `bytes`. */
void creek_chip_flush_range(const volatile void *start, size_t bytes);
/* For polling loops: free on the chip, and yields to the next core under QEMU. */
void creek_chip_relax(void);

/* Any core's entry can be read. A core sets its own; EBUSY for a slot that the runtime uses. */
int32_t creek_chip_lut(int core, int slot);
int creek_chip_set_lut(int slot, int32_t entry);

/* A handler may use floating point and `write`, but not stdio, malloc or message passing. */
typedef void creek_chip_handler(void);

/* Calls `handler` every 10 to 4,000,000 microseconds. A null handler stops the timer. */
int creek_chip_set_timer(uint32_t microseconds, creek_chip_handler *handler);

/* Interrupts that arrive before the handler has started merge into one. None is lost. */
void creek_chip_on_interrupt(creek_chip_handler *handler);
int creek_chip_interrupt(int core);

/* Blocks interrupts until the result is passed to creek_chip_restore_interrupts. */
uint32_t creek_chip_block_interrupts(void);
void creek_chip_restore_interrupts(uint32_t state);

/* Halts until an interrupt has been handled, even while interrupts are blocked. Block them while
 * testing the awaited condition, to avoid a race. EDEADLK if no handler is set. */
int creek_chip_await_interrupt(void);

#ifdef __cplusplus
}
#endif

#endif
