/* Inline broadcast down a tree of depth two, one mailbox line at a time.
 *
 *   1. The root writes its line. Its row and its column poll that, and write their own.
 *   2. Every other row polls the line of its member in the root's column. */
#include "rcce/coll/mailbox.h"

void creek_plan_broadcast_tree(struct creek_team *team, const struct creek_grid *grid,
                               const uint8_t *ues)
{
    for (int row = 0; row < grid->row_count; row++) {
        for (int position = 0; position < creek_get_row_length(grid, row); position++) {
            uint8_t root = *ues++;
            uint8_t relay = team->row.ue[MIN(position, grid->column_count - 1)];
            team->parent[root] = row == grid->row || relay == creek_my_ue ? root : relay;
        }
    }
}

CREEK_HOT_CODE void creek_broadcast(const struct creek_group *group, void *data, size_t bytes,
                                    int root)
{
    /* A call that must create its team is staged, as is one so long that it may have a packer. */
    if (creek_select_algorithm(CREEK_BROADCAST, group->size, bytes, 0) != CREEK_TREE ||
        bytes > CREEK_MPB_BYTES || creek_get_team(group) == NULL) {
        creek_broadcast_pipeline(group, (struct creek_span){data, bytes}, NULL, root);
        return;
    }
    struct creek_collective call;
    creek_begin_collective(&call, group, CREEK_BROADCAST, bytes, root);
    struct creek_team *team = call.team;
    for (char *rest = data;; rest += CREEK_LINE_PAYLOAD, bytes -= CREEK_LINE_PAYLOAD) {
        size_t length = MIN(bytes, CREEK_LINE_PAYLOAD);
        creek_reserve_mailboxes(team, 1, call.sync_word, false);
        struct creek_team_mailbox mailbox = creek_advance_mailbox(team, call.sync_word);
        if (root == group->rank) {
            creek_write_mailbox(mailbox, creek_pad_to_line(rest, length));
        } else {
            creek_prefetch_short(rest, length);
            const void *payload = creek_read_mailbox(team, mailbox, team->parent[group->ue[root]]);
            creek_write_mailbox(mailbox, payload);
            creek_read_partial(rest, payload, length);
        }
        if (bytes == length)
            return;
    }
}
