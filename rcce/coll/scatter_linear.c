/* Linear scatter and all-to-all, for short blocks that fit a staging buffer side by side.
 *
 *   1. A source puts all its blocks.
 *   2. In an all-to-all each member reads from all others, starting past its own rank.
 *   3. In a scatter to many members only every fourth reads the root. It puts the blocks of its
 *      four, and then writes its next mailbox line, which the other three wait for. */
#include "rcce/coll/mailbox.h"
#include "rcce/coll/staging.h"

#define RELAY_WIDTH 4

static_assert(CREEK_MAX_CORES / RELAY_WIDTH + RELAY_WIDTH <= CREEK_MAX_READERS);

CREEK_HOT_CODE const char *creek_relay_root_blocks(struct creek_collective *call, size_t bytes)
{
    const struct creek_group *group = call->group;
    struct creek_team *team = call->team;
    int root = call->root;
    int rank = group->rank;
    if (group->size <= CREEK_MAX_READERS)
        return creek_get_staging(call, root) + (size_t)rank * bytes;

    int relay = rank & -RELAY_WIDTH;
    bool is_beside_root = relay == (root & -RELAY_WIDTH);
    if (rank == relay && !is_beside_root)
        creek_put_staged(call, 0, creek_get_staging(call, root) + (size_t)rank * bytes,
                         (size_t)MIN(RELAY_WIDTH, group->size - rank) * bytes);
    if (team == NULL) {
        creek_synchronize(call);
    } else {
        creek_reserve_mailboxes(team, 1, call->sync_word, false);
        struct creek_team_mailbox mailbox = creek_advance_mailbox(team, call->sync_word);
        creek_write_mailbox(mailbox, team); /* with any payload */
        if (rank != relay && !is_beside_root)
            creek_read_mailbox(team, mailbox, group->ue[relay]);
    }
    return rank == relay || is_beside_root
               ? creek_get_staging(call, root) + (size_t)rank * bytes
               : creek_get_staging(call, relay) + (size_t)(rank - relay) * bytes;
}

CREEK_HOT_CODE bool creek_scatter_linear(struct creek_collective *call)
{
    const struct creek_group *group = call->group;
    size_t bytes = call->bytes;
    size_t total = MIN(bytes, CREEK_MPB_BYTES) * (size_t)group->size;
    if (total > 2 * creek_executor.half_bytes)
        return false;
    if (creek_is_root(call))
        creek_put_staged(call, 0, call->in_blocks->first.address, total);
    creek_synchronize(call);

    if (call->root == CREEK_ALL_RANKS) {
        creek_get_all_pieces(call, (size_t)group->rank * bytes, 0, bytes);
    } else {
        const char *block = creek_relay_root_blocks(call, bytes);
        if (call->root != group->rank)
            creek_copy_bytes(call->out_blocks->first.address, block, bytes);
    }
    return true;
}
