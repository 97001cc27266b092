/* Inline allreduce by recursive multiplying (Ruefenacht, Bull and Booth, 2016), in up to four
 * levels: half of a row, the row's other half, half of a column, and the column's other half.
 *
 *   1. In each level a member writes its partial result to its next mailbox line.
 *   2. It reduces the lines of that level's members. All use one order, so all get the same bits.
 */
#include "rcce/coll/mailbox.h"

/* A further level costs about one read, so it is faster where every list has more members than
 * this. */
#define MAX_UNSPLIT_MEMBERS 4

static void add_levels(struct creek_team *team, const struct creek_member_list *members,
                       int min_count)
{
    struct creek_member_list *level = &team->levels[team->level_count++];
    *level = *members;
    if (min_count <= MAX_UNSPLIT_MEMBERS)
        return;
    int lower_count = members->count / 2;
    bool is_upper = members->own_index >= lower_count;
    int first = is_upper ? lower_count : 0;
    level->count = (uint8_t)(is_upper ? members->count - lower_count : lower_count);
    level->own_index = (uint8_t)(members->own_index - first);
    for (int index = 0; index < level->count; index++)
        level->ue[index] = members->ue[first + index];
    /* All members of the other half have the same result. The upper half is not the shorter. */
    team->levels[team->level_count++] = (struct creek_member_list){
        2,
        is_upper,
        {members->ue[level->own_index % lower_count], members->ue[lower_count + level->own_index]}};
}

void creek_plan_reduction_levels(struct creek_team *team)
{
    if (team->column_count > 1)
        add_levels(team, &team->row, team->column_count);
    add_levels(team, &team->column, team->column.count);
}

CREEK_HOT_CODE const char *creek_reduce_line(struct creek_team *team, uint32_t sync_word,
                                             const void *in, size_t count,
                                             const struct creek_reduction *reduction)
{
    CREEK_ASSERT(count * reduction->element_bytes <= CREEK_LINE_PAYLOAD);
    char *results = creek_executor.scratch;
    creek_reserve_mailboxes(team, team->level_count, sync_word, true);
    const void *padded = creek_pad_to_line(in, count * reduction->element_bytes);
    const struct creek_member_list *end = team->levels + team->level_count;
    for (const struct creek_member_list *level = team->levels; level != end; level++) {
        struct creek_team_mailbox mailbox = creek_advance_mailbox(team, sync_word);
        creek_write_mailbox(mailbox, padded);
        char *result = padded == results ? results + CREEK_LINE_BYTES : results;
        creek_reduce_mailboxes(team, mailbox, level, in, padded, result, count, reduction);
        padded = in = result;
    }
    return in;
}

bool creek_reduce_recursive_multiplying(struct creek_collective *call)
{
    if (!creek_can_reduce_inline(call))
        return false;
    uint8_t element_bytes = (uint8_t)call->reduction->element_bytes; /* which divides faster */
    size_t piece = CREEK_LINE_PAYLOAD - (uint8_t)CREEK_LINE_PAYLOAD % element_bytes;
    for (size_t start = 0; start < call->bytes; start += piece) {
        uint8_t length = (uint8_t)MIN(piece, call->bytes - start);
        uint8_t count = length / element_bytes;
        creek_copy_result(call, start, piece,
                          creek_reduce_line(call->team, call->sync_word, call->in + start, count,
                                            call->reduction));
    }
    return true;
}
