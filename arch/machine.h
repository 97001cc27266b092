/* The run that this core belongs to, and the few devices that RAM cannot emulate. Everything above
 * arch/ goes through here and so never knows which machine it runs on. */
#ifndef ARCH_MACHINE_H
#define ARCH_MACHINE_H

#include "abi/boot_block.h"

#include <stdint.h>

#define CREEK_COUNTERS     96
#define CREEK_TIMESTAMP_HZ 125000000

/* Set before constructors run. By then every core of the run has zeroed its MPB and freed its
 * lock, and the counters are zero. Staging areas and the program's shared DRAM are uninitialised.
 */
extern struct creek_boot_block creek_boot;
extern int creek_my_ue;
extern int creek_my_core;

/* For boot: sets those two, and the table that creek_find_ue reads. */
void creek_set_identity(int core);

/* The rank of a core, or -1 if it takes no part in the run. */
int creek_find_ue(int core);

/* For boot/ and arch/ only. */
static inline bool creek_is_under_qemu(void)
{
    return creek_boot.machine == CREEK_MACHINE_QEMU;
}

/* Returns the old value. */
uint32_t creek_counter_increment(int counter);
void creek_counter_decrement(int counter);
uint32_t creek_counter_read(int counter);
void creek_counter_write(int counter, uint32_t value);

/* One clock for the whole chip, whatever the tiles' frequencies. */
uint64_t creek_read_timestamp(void);

/* The time of the boot handshake, and the time since; the same on all of them. */
extern uint64_t creek_start_timestamp;
double creek_get_elapsed_seconds(void);

/* A tile runs at 1600 MHz over its divider, 2 to 16. */
int creek_get_tile_divider(int tile);
void creek_set_tile_divider(int tile, int divider);

/* Starts a change of one of the six voltage domains; creek_wait_for_voltage waits for its end. */
void creek_request_voltage(int domain, int millivolts);
void creek_wait_for_voltage(int domain, int millivolts);

#endif
