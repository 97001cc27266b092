/* Linear gather and allgather.
 *
 *   1. In each step every member but a root puts a piece of its block.
 *   2. Those that gather read all staging buffers. */
#include "rcce/coll/staging.h"

bool creek_gather_linear(struct creek_collective *call)
{
    const struct creek_group *group = call->group;
    /* A root copies its own block while the other members put their blocks. */
    if (creek_is_root(call))
        creek_copy_own_block(group->rank, call->in_blocks, call->out_blocks);
    size_t piece = creek_executor.half_bytes;
    /* The v variant has just used the lower half. */
    for (size_t start = 0, half = piece; start < call->bytes; start += piece, half = piece - half) {
        if (call->root != group->rank)
            creek_put_piece(call, half, call->in_blocks, 0, start, piece);
        creek_synchronize(call);
        if (creek_is_root(call))
            creek_get_all_pieces(call, half, start, piece);
    }
    return true;
}
