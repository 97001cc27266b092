/* Inline allreduce of a few lines, by the multi-lane decomposition (Traff and Hunold, 2020). Each
 * line of the vector is a lane, and column c of the team's grid reduces lane c.
 *
 *   1. Each member writes a mailbox line for each lane.
 *   2. A member of column c reduces lane c over its row, and writes its next line.
 *   3. It reduces that line over its column, and writes its next line.
 *   4. Each member reads those results from its row. */
#include "rcce/coll/mailbox.h"

bool creek_reduce_multi_lane(struct creek_collective *call)
{
    if (!creek_can_reduce_inline(call) || call->team->column_count == 1)
        return false;
    struct creek_team *team = call->team;
    uint32_t sync_word = call->sync_word;
    const struct creek_reduction *reduction = call->reduction;
    size_t lane_elements = CREEK_LINE_PAYLOAD / reduction->element_bytes;
    size_t lane_bytes = lane_elements * reduction->element_bytes;
    uint32_t lane_count = (call->bytes + lane_bytes - 1) / lane_bytes;
    if (lane_count - 1 >= MIN(team->column_count, team->line_count - 2))
        return false;

    creek_reserve_mailboxes(team, lane_count + 2, sync_word, true);
    struct creek_team_mailbox own_lane = {};
    for (size_t lane = 0, start = 0; lane < lane_count; lane++, start += lane_bytes) {
        struct creek_team_mailbox mailbox = creek_advance_mailbox(team, sync_word);
        creek_write_mailbox(
            mailbox, creek_pad_to_line(call->in + start, MIN(lane_bytes, call->bytes - start)));
        if (lane == team->row.own_index)
            own_lane = mailbox;
    }

    char *row_result = creek_executor.scratch;
    char *result = row_result + CREEK_LINE_BYTES;
    struct creek_team_mailbox row_mailbox = creek_advance_mailbox(team, sync_word);
    struct creek_team_mailbox result_mailbox = creek_advance_mailbox(team, sync_word);
    size_t start = team->row.own_index * lane_bytes;
    size_t length = creek_clamp_piece(call->bytes, start, lane_bytes);
    size_t count = length == lane_bytes ? lane_elements : length / reduction->element_bytes;
    if (count != 0)
        creek_reduce_mailboxes(team, own_lane, &team->row, call->in + start,
                               creek_pad_to_line(call->in + start, length), row_result, count,
                               reduction);
    creek_write_mailbox(row_mailbox, row_result);
    if (count != 0)
        creek_reduce_mailboxes(team, row_mailbox, &team->column, row_result, row_result, result,
                               count, reduction);
    creek_write_mailbox(result_mailbox, result);

    start = 0;
    for (size_t lane = 0; lane < lane_count; lane++, start += lane_bytes)
        creek_copy_result(call, start, lane_bytes,
                          lane == team->row.own_index
                              ? result
                              : creek_read_mailbox(team, result_mailbox, team->row.ue[lane]));
    return true;
}
