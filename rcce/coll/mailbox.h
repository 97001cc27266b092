/* A team's mailbox ring, through which the inline collectives run without a barrier. A mailbox line
 * lies in its writer's MPB and holds 28 bytes and a sync word.
 *
 *   1. All members step through their rings together, and each writes every line. So a line that is
 *      not yet written holds the preceding phase.
 *   2. A reader polls the writer's line for the current phase.
 *   3. A line is overwritten only after a barrier or an allreduce has shown that all members have
 *      read it. Both also invalidate, so the first read of a line needs no invalidation. */
#ifndef RCCE_COLL_MAILBOX_H
#define RCCE_COLL_MAILBOX_H

#include "rcce/coll/algorithms.h"

struct creek_team_mailbox {
    uint32_t line; /* from each MPB base */
    uint32_t sync_word;
};

/* Makes the next `count` lines of the ring writable. If `is_allreduce`, no member leaves the
 * collective before all have entered it, which frees the ring's other lines. */
static inline void creek_reserve_mailboxes(struct creek_team *team, uint32_t count,
                                           uint32_t sync_word, bool is_allreduce)
{
    CREEK_ASSERT(count <= team->line_count);
    if (team->free_lines < count)
        creek_barrier_two_level(team, sync_word);
    team->free_lines = (is_allreduce ? team->line_count : team->free_lines) - count;
    if (is_allreduce)
        creek_invalidate_mpb_lines();
}

static inline struct creek_team_mailbox creek_advance_mailbox(struct creek_team *team,
                                                              uint32_t sync_word)
{
    struct creek_team_mailbox mailbox = {team->next_line, sync_word | team->mailbox_phase};
    if (++team->next_line == team->end_line) {
        team->next_line -= team->line_count;
        team->mailbox_phase = (team->mailbox_phase + 1) & CREEK_SYNC_PHASE;
    }
    return mailbox;
}

/* `payload` has 28 readable bytes. */
static inline void creek_write_mailbox(struct creek_team_mailbox mailbox, const void *payload)
{
    creek_write_line(creek_layout.mpb_base[creek_my_ue] + mailbox.line, payload, mailbox.sync_word);
}

/* Waits for the line of UE `ue`, and returns its payload, which is valid for this collective. */
static inline const void *creek_read_mailbox(const struct creek_team *team,
                                             struct creek_team_mailbox mailbox, int ue)
{
    const struct creek_line *line = creek_layout.mpb_base[ue] + mailbox.line;
    const volatile uint32_t *flag = &line->word[CREEK_LAST_WORD];
    uint32_t first = *flag;
    if (first != mailbox.sync_word &&
        creek_poll_change(flag, first, creek_core.spin_limit) != mailbox.sync_word)
        creek_wait_for_sync_word(team, flag, mailbox.sync_word, ue);
    return line;
}

/* The inline reductions combine operands in the order of their UEs. */
static inline bool creek_can_reduce_inline(const struct creek_collective *call)
{
    for (int rank = 1; !call->reduction->commutative && rank < call->group->size; rank++)
        if (call->group->ue[rank] < call->group->ue[rank - 1])
            return false;
    return call->team != NULL && call->reduction->element_bytes <= CREEK_LINE_PAYLOAD;
}

/* Reduces `count` elements from the lines of `members` into the line at `result`, from the last
 * member down. `own` stands for this member's line, and `padded_own` is a copy with 28 readable
 * bytes that need not outlast a wait. */
__attribute__((always_inline)) static inline void
creek_reduce_mailboxes(const struct creek_team *team, struct creek_team_mailbox mailbox,
                       const struct creek_member_list *members, const void *own,
                       const void *padded_own, void *result, size_t count,
                       const struct creek_reduction *reduction)
{
    int index = members->count - 1;
    creek_prefetch(result);
    creek_move_seven(result, index == members->own_index
                                 ? padded_own
                                 : creek_read_mailbox(team, mailbox, members->ue[index]));
    while (--index >= 0)
        reduction->combine(index == members->own_index
                               ? own
                               : creek_read_mailbox(team, mailbox, members->ue[index]),
                           result, count, reduction);
}

#endif
