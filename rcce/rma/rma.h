/* Remote memory access: put, get and atomics on memory that another core exposes, without that
 * core's cooperation. This is the only header that the layers above include.
 *
 * A core exposes a segment. An origin reaches it through a target, in one of two ways: directly,
 * if the segment lies in shared DRAM and its owner does not cache it, or else through a command
 * queue that the owner serves by polling or in an interrupt (queue.h). */
#ifndef RCCE_RMA_RMA_H
#define RCCE_RMA_RMA_H

#include "rcce/rma/heap.h"
#include "rcce/rma/lock.h"
#include "rcce/rma/segment.h"

/* What an access does to the target's bytes. All but the first are atomic for each element. */
enum creek_rma_operation {
    CREEK_RMA_COPY,
    CREEK_RMA_REPLACE,
    CREEK_RMA_FETCH,
    CREEK_RMA_COMPARE_AND_SWAP, /* one element; the operand is the new value, then the expected */
    CREEK_RMA_FIRST_COMBINER    /* this and higher values, below 2^16, go to the combiner */
};

#define CREEK_RMA_MAX_COMPARED_BYTES 8u

/* The addresses of equal blocks: `base` plus the block's element of `offsets`, or if that is NULL,
 * plus its index times `stride`. */
struct creek_rma_blocks {
    uintptr_t base;
    int32_t stride;
    const long *offsets;
};

static inline char *creek_rma_get_first_block(const struct creek_rma_blocks *blocks)
{
    return (char *)(blocks->base + (blocks->offsets != NULL ? (uintptr_t)*blocks->offsets : 0));
}

/* Returns the address of the first of `blocks`, and removes that block. */
static inline char *creek_rma_pop_block(struct creek_rma_blocks *blocks)
{
    uintptr_t address = blocks->base;
    if (blocks->offsets != NULL)
        address += (uintptr_t)*blocks->offsets++;
    else
        blocks->base += (uintptr_t)blocks->stride;
    return (char *)address;
}

/* `block_count` blocks of `block_bytes`, a multiple of `element_bytes`. The old contents go to
 * `result`, and then `operand` is applied. The addresses of `target` are offsets in the segment,
 * unless that is CREEK_RMA_ATTACHED. */
struct creek_rma_access {
    struct creek_rma_blocks target, operand, result;
    uint32_t block_bytes, block_count;
    uint16_t operation, element_bytes;
    bool has_operand, has_result;
};

/* An origin's state for one segment. */
struct creek_rma_target {
    char *direct_address; /* NULL unless this core may access the segment directly */
    struct creek_rma_descriptor remote;
    struct creek_rma_target *next_direct;
};

/* Before the first access, origin and owner must each have opened a segment and connected to the
 * other's. Every origin must have flushed before a segment is closed. */
void creek_rma_connect(struct creek_rma_target *target, const struct creek_rma_descriptor *remote);
void creek_rma_disconnect(struct creek_rma_target *target);

/* Starts `access`, and may modify it. The operand and all offsets can be reused on return; the
 * result is valid once creek_rma_complete_fetches or creek_rma_flush returns. Accesses to one
 * target take effect in order. */
void creek_rma_start_access(struct creek_rma_target *target, struct creek_rma_access *access);

/* creek_rma_start_access for `bytes` of contiguous data, with fast paths for a few. */
CREEK_IN_REGISTERS void creek_rma_put(struct creek_rma_target *target, uint32_t offset,
                                      const void *operand, size_t bytes);
CREEK_IN_REGISTERS void creek_rma_get(struct creek_rma_target *target, uint32_t offset,
                                      void *result, size_t bytes);
CREEK_IN_REGISTERS void creek_rma_update(struct creek_rma_target *target, uint32_t offset,
                                         const void *operand, void *result, size_t bytes,
                                         uint32_t operation, size_t element_bytes);

/* The UEs to which this core has sent commands that it has not retired, a bit for each. */
extern uint64_t creek_rma_pending_ues;

/* Waits until every access to the UEs in `ue_set` has taken effect. Returns false if one of them
 * was outside the attached memory of its target. */
bool creek_rma_flush_slow(uint64_t ue_set);

/* Direct accesses need nothing: a core's mesh writes complete in order. */
static inline bool creek_rma_flush(uint64_t ue_set)
{
    return (creek_rma_pending_ues & ue_set) == 0 || creek_rma_flush_slow(ue_set);
}

/* Waits until the results of all accesses to the UEs in `ue_set` are valid. */
void creek_rma_complete_fetches(uint64_t ue_set);

/* Returns a value that stands for all the fetches started so far from `ue`. */
uint32_t creek_rma_mark_fetches(int ue);

/* Returns whether the fetches up to `mark` are complete, and otherwise advances them. */
bool creek_rma_test_fetches(int ue, uint32_t mark);

/* Executes the commands that other cores have queued for this one so far. */
void creek_rma_serve_commands(void);

#endif
