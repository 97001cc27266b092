#include "rcce/coll/staging.h"

#include "rcce/transport/transport.h"

#include <string.h>

static inline uint32_t run_barrier(const struct creek_collective *call, uint32_t sync_word)
{
    return call->team != NULL ? creek_barrier_two_level(call->team, sync_word)
                              : creek_barrier_dissemination(call->group, sync_word);
}

CREEK_IN_REGISTERS void creek_open_staging(struct creek_collective *call)
{
    if (call->staging_line != 0)
        return;
    call->owns_pool = creek_acquire_pool(true);
    call->staging_line = call->owns_pool ? creek_layout.pool : creek_executor.shadow_line;
    call->busy_flag = call->owns_pool ? 0 : CREEK_SYNC_POOL_BUSY;
}

CREEK_IN_REGISTERS void creek_close_staging(struct creek_collective *call)
{
    if (call->staging_line == 0)
        return;
    call->staging_line = call->busy_flag = 0;
    run_barrier(call, call->sync_word);
    if (call->owns_pool)
        creek_return_pool();
}

__attribute__((cold, noinline)) static void move_to_shadows(struct creek_collective *call)
{
    struct creek_line *mpb_base = creek_layout.mpb_base[creek_my_ue];
    call->staging_line = creek_executor.shadow_line;
    call->busy_flag = 0;
    if (call->owns_pool)
        creek_put_staged(call, 0, mpb_base + creek_layout.pool, 2 * creek_executor.half_bytes);
    run_barrier(call, call->sync_word);
}

static inline uint32_t synchronize_members(struct creek_collective *call, uint32_t sync_word)
{
    sync_word = run_barrier(call, sync_word | call->busy_flag);
    if (sync_word & CREEK_SYNC_POOL_BUSY)
        move_to_shadows(call);
    return sync_word;
}

CREEK_IN_REGISTERS void creek_synchronize(struct creek_collective *call)
{
    synchronize_members(call, call->sync_word);
}

/* A value that does not fit a sync word is compared digit by digit, from the highest. */
size_t creek_synchronize_maximum(struct creek_collective *call, size_t value)
{
    enum { BASE = CREEK_SYNC_MAX_VALUE };
    size_t maximum = creek_get_sync_value(
        synchronize_members(call, creek_set_sync_value(call->sync_word, MIN(value, BASE))));
    if (maximum < BASE)
        return maximum;
    size_t high = creek_synchronize_maximum(call, value / BASE);
    return high * BASE + creek_synchronize_maximum(call, value / BASE == high ? value % BASE : 0);
}

void creek_get_all_pieces(const struct creek_collective *call, size_t offset, size_t start,
                          size_t piece_bytes)
{
    const struct creek_buffer *out = call->out_blocks;
    const int *ues = call->group->ue;
    int size = call->group->size;
    int rank = call->group->rank;
    bool is_dense = out->spans == NULL && out->packer == NULL;
    size_t bytes = creek_clamp_piece(out->first.bytes, start, piece_bytes);
    char *to = out->first.address + rank * out->stride + start;
    offset += call->staging_line * CREEK_LINE_BYTES;
    for (int left = size - 1; left > 0; left--) {
        to += out->stride;
        if (++rank == size) {
            rank = 0;
            to = out->first.address + start;
        }
        const char *from = (const char *)creek_layout.mpb_base[ues[rank]] + offset;
        if (is_dense)
            creek_copy_bytes(to, from, bytes);
        else
            creek_get_piece(out, rank, start, piece_bytes, from);
    }
}

void creek_copy_own_block(int rank, const struct creek_buffer *in, const struct creek_buffer *out)
{
    struct creek_span from = creek_get_block(in, rank);
    struct creek_span to = creek_get_block(out, rank);
    size_t bytes = MIN(from.bytes, to.bytes);
    if (from.address == to.address && in->packer == out->packer)
        return;
    if (in->packer != NULL) {
        for (size_t start = 0; start < bytes; start += CREEK_MPB_BYTES) {
            size_t length = MIN(CREEK_MPB_BYTES, bytes - start);
            in->packer->copy(in->packer, from, start, creek_executor.scratch, length, true);
            creek_get_piece(out, rank, start, length, creek_executor.scratch);
        }
    } else if (out->packer == NULL && to.address < from.address + bytes &&
               from.address < to.address + bytes) {
        memmove(to.address, from.address, bytes);
    } else {
        creek_get_piece(out, rank, 0, bytes, from.address);
    }
}

void creek_reduce_staged(const struct creek_collective *call, const int *ues, int ue_count,
                         int first_index, size_t offset, const char *own, size_t bytes,
                         char *result)
{
    const struct creek_reduction *reduction = call->reduction;
    size_t count = bytes / reduction->element_bytes;
    offset += call->staging_line * CREEK_LINE_BYTES;
    /* A non-commutative operation reduces the lower and the upper ranks apart. */
    bool is_split = !reduction->commutative && first_index != ue_count - 1;
    char *accumulator = is_split ? result + bytes : result;
    bool is_empty = true;
    for (int left = ue_count, index = first_index; left > 0; left--) {
        int ue = ues[index];
        const char *operand = ue == creek_my_ue ? own : (char *)creek_layout.mpb_base[ue] + offset;
        if (is_empty)
            creek_mpb_get(accumulator, operand, bytes);
        else
            reduction->combine(operand, accumulator, count, reduction);
        is_empty = false;
        if (--index < 0) {
            index = ue_count - 1;
            is_empty = is_split;
            accumulator = result;
        }
    }
    if (is_split)
        reduction->combine(result + bytes, result, count, reduction);
}
