#include "rcce/rma/execute.h"

#include "rcce/core/assertion.h"
#include "rcce/rma/atomics.h"

static inline void copy_blocks(struct creek_rma_blocks to, struct creek_rma_blocks from,
                               uint32_t block_bytes, uint32_t block_count)
{
    for (; block_count != 0; block_count--) {
        char *destination = creek_rma_pop_block(&to);
        if (__builtin_constant_p(block_bytes)) {
            creek_prefetch(destination);
            memcpy(destination, creek_rma_pop_block(&from), block_bytes);
        } else {
            creek_mpb_get(destination, creek_rma_pop_block(&from), block_bytes);
        }
    }
}

__attribute__((flatten)) void creek_rma_copy_blocks(const struct creek_rma_blocks *to,
                                                    const struct creek_rma_blocks *from,
                                                    uint32_t block_bytes, uint32_t block_count)
{
    if (block_bytes == sizeof(uint64_t))
        copy_blocks(*to, *from, sizeof(uint64_t), block_count);
    else if (block_bytes == sizeof(uint32_t))
        copy_blocks(*to, *from, sizeof(uint32_t), block_count);
    else
        copy_blocks(*to, *from, block_bytes, block_count);
}

/* Reads, modifies and writes one block of `chunk` at `shared`. `result` may be NULL. */
static void update_block(creek_rma_combiner *combine, const struct creek_rma_access *chunk,
                         char *shared, const char *operand, char *result,
                         enum creek_rma_context context)
{
    alignas(CREEK_LINE_BYTES) static char copy[CREEK_RMA_CHUNK_BYTES];
    CREEK_ASSERT(chunk->block_bytes <= sizeof copy);
    creek_rma_read_shared(copy, shared, chunk->block_bytes);
    if (result != NULL)
        creek_mpb_get(result, copy, chunk->block_bytes);
    creek_rma_apply_operand(combine, chunk->operation, operand, copy, chunk->block_bytes);
    creek_rma_write_shared(shared, copy, chunk->block_bytes, context);
}

void creek_rma_execute_direct(const struct creek_rma_descriptor *descriptor,
                              const struct creek_rma_access *chunk, enum creek_rma_context context)
{
    struct creek_rma_blocks targets = chunk->target;
    struct creek_rma_blocks operands = chunk->operand;
    struct creek_rma_blocks results = chunk->result;
    targets.base += (uintptr_t)descriptor->shared.address;
    if (chunk->operation != CREEK_RMA_COPY)
        creek_rma_lock_atomics(descriptor->ue);
    for (uint32_t remaining = chunk->block_count; remaining != 0; remaining--) {
        char *shared = creek_rma_pop_block(&targets);
        if (!chunk->has_operand)
            creek_rma_read_shared(creek_rma_pop_block(&results), shared, chunk->block_bytes);
        else if (chunk->operation <= CREEK_RMA_REPLACE && !chunk->has_result)
            creek_rma_write_shared(shared, creek_rma_pop_block(&operands), chunk->block_bytes,
                                   context);
        else
            update_block(descriptor->combine, chunk, shared, creek_rma_pop_block(&operands),
                         chunk->has_result ? creek_rma_pop_block(&results) : NULL, context);
    }
    if (chunk->operation != CREEK_RMA_COPY)
        creek_rma_unlock_atomics(descriptor->ue);
}

static bool are_blocks_attached(const struct creek_rma_segment *segment,
                                const struct creek_rma_access *chunk)
{
    struct creek_rma_blocks targets = chunk->target;
    for (uint32_t remaining = chunk->block_count; remaining != 0; remaining--)
        if (!creek_rma_is_attached(segment, (uintptr_t)creek_rma_pop_block(&targets),
                                   chunk->block_bytes))
            return false;
    return true;
}

bool creek_rma_execute_local(const struct creek_rma_segment *segment,
                             const struct creek_rma_access *chunk, enum creek_rma_context context)
{
    if (!segment->is_cached) {
        creek_rma_execute_direct(&segment->descriptor, chunk, context);
        return true;
    }
    if (segment->descriptor.placement == CREEK_RMA_ATTACHED && !are_blocks_attached(segment, chunk))
        return false;
    struct creek_rma_blocks targets = chunk->target;
    targets.base += (uintptr_t)segment->base;
    if (chunk->has_result)
        creek_rma_copy_blocks(&chunk->result, &targets, chunk->block_bytes, chunk->block_count);
    if (!chunk->has_operand)
        return true;
    if (chunk->operation <= CREEK_RMA_REPLACE) {
        creek_rma_copy_blocks(&targets, &chunk->operand, chunk->block_bytes, chunk->block_count);
        return true;
    }
    struct creek_rma_blocks operands = chunk->operand;
    for (uint32_t remaining = chunk->block_count; remaining != 0; remaining--)
        creek_rma_apply_operand(segment->descriptor.combine, chunk->operation,
                                creek_rma_pop_block(&operands), creek_rma_pop_block(&targets),
                                chunk->block_bytes);
    return true;
}
