/* A fair readers-writer lock in shared DRAM. It needs no atomic instruction, and no action from the
 * core whose memory it protects. */
#ifndef RCCE_RMA_LOCK_H
#define RCCE_RMA_LOCK_H

#include "abi/memory_map.h"

#include <stdint.h>

enum creek_rma_lock_mode { CREEK_RMA_SHARED = 1, CREEK_RMA_EXCLUSIVE = 2 };

/* By UE. Each core writes only its own elements, through an uncached mapping. */
struct creek_rma_lock {
    alignas(CREEK_LINE_BYTES) volatile uint8_t states[CREEK_MAX_CORES];
    volatile uint64_t tickets[CREEK_MAX_CORES];
};

/* One core calls this, before any core uses `lock`. */
void creek_rma_initialise_lock(struct creek_rma_lock *lock);

/* Makes progress and reports deadlocks while it waits. */
void creek_rma_acquire_lock(struct creek_rma_lock *lock, enum creek_rma_lock_mode mode);

/* Acquires `lock` exclusively without making progress, as a handler must. Its holders never wait.
 */
void creek_rma_spin_for_lock(struct creek_rma_lock *lock);

void creek_rma_release_lock(struct creek_rma_lock *lock);

#endif
