/* In cached memory an operation is atomic because only the owner executes it, with its handler
 * masked. In uncached memory every core executes it under the owner's test-and-set register. */
#ifndef RCCE_RMA_ATOMICS_H
#define RCCE_RMA_ATOMICS_H

#include "arch/scc/locks.h"
#include "rcce/core/features.h"
#include "rcce/rma/queue.h"

#include <string.h>

static inline void creek_rma_apply_operand(creek_rma_combiner *combine, uint32_t operation,
                                           const char *operand, char *inout, size_t bytes)
{
    if (__builtin_expect(operation >= CREEK_RMA_FIRST_COMBINER, 1))
        combine(operation, operand, inout, bytes);
    else if (operation != CREEK_RMA_COMPARE_AND_SWAP || memcmp(inout, operand + bytes, bytes) == 0)
        creek_mpb_get(inout, operand, bytes);
}

/* A program that calls RCCE's locks may hold any test-and-set register for any time. */
static inline void creek_rma_lock_atomics(int ue)
{
    if (__builtin_expect(creek_program_uses_locks(), 0)) {
        creek_rma_spin_for_lock(&creek_rma_get_mailbox(ue)->atomics_lock);
        return;
    }
    volatile uint32_t *lock = creek_rma_peers[ue].test_and_set;
    while (!creek_try_lock_register(lock))
        creek_relax();
}

static inline void creek_rma_unlock_atomics(int ue)
{
    if (__builtin_expect(creek_program_uses_locks(), 0))
        creek_rma_release_lock(&creek_rma_get_mailbox(ue)->atomics_lock);
    else
        creek_release_lock_register(creek_rma_peers[ue].test_and_set);
}

#endif
