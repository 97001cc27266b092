/* Splits an access into chunks, and selects the path for each: direct, local or the queue. */
#include "rcce/core/assertion.h"
#include "rcce/rma/atomics.h"
#include "rcce/rma/handler_mask.h"
#include "rcce/rma/placement.h"
#include "rcce/rma/queue.h"

#include <sys/param.h>

static inline void fault_in_blocks(struct creek_rma_blocks blocks,
                                   const struct creek_rma_access *chunk)
{
    for (uint32_t remaining = chunk->block_count; remaining != 0; remaining--) {
        const char *first = creek_rma_pop_block(&blocks);
        if (creek_rma_may_fault(first)) {
            creek_prefetch(first);
            creek_prefetch(first + chunk->block_bytes - 1);
        }
    }
}

/* A page fault on a buffer serves other cores, which may revoke this core's direct access or update
 * its segments. So it must come before the access begins. */
static inline void fault_in_buffers(const struct creek_rma_access *chunk)
{
    if (chunk->has_operand)
        fault_in_blocks(chunk->operand, chunk);
    if (chunk->has_result)
        fault_in_blocks(chunk->result, chunk);
}

/* Waits until the ring to `target` has space for `chunk`, or if the last ack offered direct access,
 * until it is empty. The handler is masked before and after, but not during the wait. */
static inline void prepare_command(struct creek_rma_target *target,
                                   const struct creek_rma_access *chunk)
{
    struct creek_rma_peer *peer = &creek_rma_peers[target->remote.ue];
    bool tries_direct_access =
        (peer->last_ack & CREEK_RMA_IS_DIRECT) && target->remote.placement == CREEK_RMA_ADAPTIVE;
    uint32_t max_backlog =
        tries_direct_access ? 0 : CREEK_RMA_RING_LINES - 1 - creek_rma_count_lines(chunk);
    if (peer->produced - peer->retired > max_backlog) {
        creek_rma_unmask_handler();
        creek_rma_wait_for_backlog(target->remote.ue, max_backlog);
        creek_rma_mask_handler();
    }
    if (tries_direct_access) {
        peer->last_ack &= ~CREEK_RMA_IS_DIRECT;
        fault_in_buffers(chunk);
        creek_rma_try_direct_access(target);
    }
}

static void start_chunk(struct creek_rma_target *target, const struct creek_rma_access *chunk)
{
    bool is_local = target->remote.ue == creek_my_ue;
    creek_rma_mask_handler();
    if (target->direct_address != NULL || is_local)
        fault_in_buffers(chunk);
    if (target->direct_address == NULL && !is_local)
        prepare_command(target, chunk);

    if (target->direct_address != NULL) {
        creek_rma_execute_direct(&target->remote, chunk, CREEK_RMA_IN_CALL);
    } else if (!is_local) {
        creek_rma_send_command(&target->remote, chunk);
    } else if (!creek_rma_execute_local(target->remote.segment, chunk, CREEK_RMA_IN_CALL)) {
        creek_rma_peers[creek_my_ue].last_ack += CREEK_RMA_UNIT(CREEK_RMA_ERROR_COUNT);
        creek_rma_pending_ues |= 1ULL << creek_my_ue;
    }
    creek_rma_unmask_handler();
}

/* Starts one block of any size. Chunks of bytes end on the target's line boundaries. */
__attribute__((noinline)) static void start_block(struct creek_rma_target *target, uint32_t offset,
                                                  const void *operand, void *result, size_t bytes,
                                                  uint32_t operation, size_t element_bytes)
{
    struct creek_rma_access chunk = {
        .target = {offset, 0, NULL},
        .operand = {(uintptr_t)operand, 0, NULL},
        .result = {(uintptr_t)result, 0, NULL},
        .block_count = 1,
        .operation = (uint16_t)operation,
        .has_operand = operand != NULL,
        .has_result = result != NULL,
    };
    for (; bytes > CREEK_RMA_CHUNK_BYTES; bytes -= chunk.block_bytes) {
        uint32_t address = (uintptr_t)target->remote.shared.address + chunk.target.base;
        uint32_t limit = CREEK_RMA_CHUNK_BYTES - address % CREEK_LINE_BYTES;
        chunk.block_bytes = limit - limit % element_bytes;
        start_chunk(target, &chunk);
        chunk.target.base += chunk.block_bytes;
        chunk.operand.base += chunk.block_bytes;
        chunk.result.base += chunk.block_bytes;
    }
    chunk.block_bytes = bytes;
    start_chunk(target, &chunk);
}

static void skip_blocks(struct creek_rma_blocks *blocks, uint32_t block_count)
{
    if (blocks->offsets != NULL)
        blocks->offsets += block_count;
    else
        blocks->base += block_count * (uintptr_t)blocks->stride;
}

/* The data and the offsets of a command are each rounded up to whole lines. */
static uint32_t get_max_chunk_blocks(const struct creek_rma_access *access)
{
    if (access->target.offsets == NULL)
        return CREEK_RMA_CHUNK_BYTES / access->block_bytes;
    return (CREEK_RMA_CHUNK_BYTES - 2 * CREEK_LINE_BYTES) / (access->block_bytes + sizeof(long));
}

void creek_rma_start_access(struct creek_rma_target *target, struct creek_rma_access *access)
{
    CREEK_ASSERT(access->block_bytes != 0 && access->block_bytes % access->element_bytes == 0);
    CREEK_ASSERT(access->has_operand || access->has_result);
    uint32_t remaining = access->block_count;
    uint32_t max_blocks = remaining == 1 ? 1 : MAX(get_max_chunk_blocks(access), 1);
    for (;;) {
        access->block_count = MIN(remaining, max_blocks);
        if (access->block_count != 1)
            start_chunk(target, access);
        else
            start_block(target, (uintptr_t)creek_rma_get_first_block(&access->target),
                        access->has_operand ? creek_rma_get_first_block(&access->operand) : NULL,
                        access->has_result ? creek_rma_get_first_block(&access->result) : NULL,
                        access->block_bytes, access->operation, access->element_bytes);
        remaining -= access->block_count;
        if (remaining == 0)
            return;
        skip_blocks(&access->target, access->block_count);
        skip_blocks(&access->operand, access->block_count);
        skip_blocks(&access->result, access->block_count);
    }
}

/* Masks the handler and returns the address of the `bytes` at `offset` of `target`, if those are
 * one word that this core may access directly. Otherwise returns NULL. */
__attribute__((always_inline)) static inline char *
begin_word_access(const struct creek_rma_target *target, uint32_t offset, size_t bytes)
{
    if (!creek_rma_is_word(bytes))
        return NULL;
    creek_rma_mask_handler();
    if (__builtin_expect(target->direct_address != NULL, 1))
        return target->direct_address + offset;
    creek_rma_unmask_handler();
    return NULL;
}

CREEK_IN_REGISTERS void creek_rma_put(struct creek_rma_target *target, uint32_t offset,
                                      const void *operand, size_t bytes)
{
    char *shared = creek_rma_may_fault(operand) ? NULL : begin_word_access(target, offset, bytes);
    if (shared == NULL) {
        start_block(target, offset, operand, NULL, bytes, CREEK_RMA_COPY, 1);
        return;
    }
    creek_rma_copy_word(shared, operand, bytes);
    creek_rma_unmask_handler();
}

CREEK_IN_REGISTERS void creek_rma_get(struct creek_rma_target *target, uint32_t offset,
                                      void *result, size_t bytes)
{
    const char *shared =
        creek_rma_may_fault(result) ? NULL : begin_word_access(target, offset, bytes);
    if (shared == NULL) {
        start_block(target, offset, NULL, result, bytes, CREEK_RMA_COPY, 1);
        return;
    }
    creek_rma_copy_word(result, shared, bytes);
    creek_rma_unmask_handler();
}

/* Inlined with a constant `bytes`. Work between the two stores to the mesh overlaps the first. */
__attribute__((always_inline)) static inline void
update_word(const struct creek_rma_descriptor *remote, char *shared, const void *operand,
            void *result, size_t bytes, uint32_t operation)
{
    alignas(uint64_t) char old_value[sizeof(uint64_t)];
    alignas(uint64_t) char new_value[sizeof(uint64_t)];
    creek_rma_lock_atomics(remote->ue);
    creek_rma_copy_word(old_value, shared, bytes);
    if (__builtin_expect(operand != NULL, 1)) {
        memcpy(new_value, old_value, bytes);
        creek_rma_apply_operand(remote->combine, operation, operand, new_value, bytes);
        creek_rma_copy_word(shared, new_value, bytes);
    }
    if (result != NULL)
        creek_rma_copy_word(result, old_value, bytes);
    creek_rma_unlock_atomics(remote->ue);
}

CREEK_IN_REGISTERS void creek_rma_update(struct creek_rma_target *target, uint32_t offset,
                                         const void *operand, void *result, size_t bytes,
                                         uint32_t operation, size_t element_bytes)
{
    char *shared = creek_rma_may_fault(operand) || creek_rma_may_fault(result)
                       ? NULL
                       : begin_word_access(target, offset, bytes);
    if (shared == NULL) {
        start_block(target, offset, operand, result, bytes, operation, element_bytes);
        return;
    }
    if (bytes == sizeof(uint64_t))
        update_word(&target->remote, shared, operand, result, sizeof(uint64_t), operation);
    else
        update_word(&target->remote, shared, operand, result, sizeof(uint32_t), operation);
    creek_rma_unmask_handler();
}
