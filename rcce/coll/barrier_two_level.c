/* A team's barrier, in four mesh accesses per member.
 *
 *   1. Each member stores its sync word into its word of its row's line, and polls that line until
 *      the whole row has.
 *   2. It stores into its row's word of its column's line, and polls that. A column has a member of
 *      every row.
 *
 * Odd and even barriers use lines in different MPBs, so a member that is one barrier ahead
 * overwrites nothing that is still being read. No tile has more than 16 pollers. */
#include "rcce/coll/algorithms.h"

static volatile uint32_t *get_line(int ue, uint32_t barrier_line, uint32_t offset)
{
    return (barrier_line == 0 ? creek_get_mpb_of_ue(ue)
                              : creek_layout.mpb_base[ue])[barrier_line + offset]
        .word;
}

void creek_plan_barrier(struct creek_team *team, uint32_t barrier_line)
{
    team->row_length = (int16_t)(team->column_count > 1 ? team->row.count : 0);
    team->column_length = team->column.count;
    team->barrier_count = 2; /* phase 1, since the lines begin as zero */
    for (int parity = 0; parity < 2; parity++) {
        struct creek_barrier_flags *flags = &team->flags[parity];
        int host = team->column.ue[team->column_length / 2 - parity];
        flags->column = get_line(host, barrier_line, CREEK_COLUMN_LINE);
        /* An extra member stores into a word that no core reads. */
        flags->column_flag =
            team->row.own_index < team->column_count
                ? &flags->column[team->column.own_index]
                : &get_line(creek_my_ue, barrier_line, CREEK_ROW_LINE)[CREEK_MAX_COLUMNS];
        flags->first_flag = flags->column_flag;
        if (team->row_length > 0) {
            host = team->row.ue[team->row_length / 2 - parity];
            flags->row = get_line(host, barrier_line, CREEK_ROW_LINE);
            flags->first_flag = &flags->row[team->row.own_index];
        }
    }
}

/* The slow path: a long wait, or sync words that differ. */
__attribute__((noinline)) static uint32_t wait_for_members(const volatile uint32_t *flags,
                                                           const struct creek_member_list *members,
                                                           uint32_t sync_word)
{
    for (int index = 0; index < members->count; index++)
        if (flags[index] != sync_word)
            sync_word =
                creek_wait_for_sync_word(NULL, &flags[index], sync_word, members->ue[index]);
    return sync_word;
}

__attribute__((always_inline)) static inline uint32_t
wait_for_stage(const volatile uint32_t *flags, const struct creek_member_list *members, int count,
               uint32_t sync_word)
{
    uint32_t poll_count = creek_core.spin_limit;
    uint32_t flag;
    do {
        creek_invalidate_mpb_lines();
#pragma GCC unroll 8
        for (int index = 0; index < CREEK_LINE_WORDS; index++) {
            flag = flags[index];
            if (__builtin_expect(flag != sync_word, 0))
                break;
            if (index == count - 1)
                return sync_word;
        }
    } while (((flag ^ sync_word) & CREEK_SYNC_PHASE) != 0 && --poll_count != 0);
    return wait_for_members(flags, members, sync_word);
}

/* Each store is issued first, since the code after it overlaps its mesh latency. Full
 * rows and columns get loops of their own, with no count to test. */
CREEK_HOT_CODE CREEK_IN_REGISTERS uint32_t creek_barrier_two_level(struct creek_team *team,
                                                                   uint32_t sync_word)
{
    uint32_t count = team->barrier_count;
    const struct creek_barrier_flags *flags = &team->flags[count % 2];
    sync_word |= count / 2 & CREEK_SYNC_PHASE;
    creek_signal_word(flags->first_flag, sync_word);
    team->barrier_count = count + 1;
    team->free_lines = team->line_count;

    if (team->row_length > 0) {
        sync_word = team->row_length == CREEK_MAX_COLUMNS
                        ? wait_for_stage(flags->row, &team->row, CREEK_MAX_COLUMNS, sync_word)
                        : wait_for_stage(flags->row, &team->row, team->row_length, sync_word);
        creek_signal_word(flags->column_flag, sync_word);
    }
    if (team->column_length == CREEK_MAX_ROWS)
        return wait_for_stage(flags->column, &team->column, CREEK_MAX_ROWS, sync_word);
    return wait_for_stage(flags->column, &team->column, team->column_length, sync_word);
}

static void check_stage(const volatile uint32_t *flags, const uint8_t *ues, int count,
                        uint32_t sync_word)
{
    for (int index = 0; index < count; index++) {
        uint32_t difference = flags[index] ^ sync_word;
        if ((difference & (CREEK_SYNC_PHASE | CREEK_SYNC_SEQUENCE)) == 0 &&
            difference >> CREEK_SIGNATURE_SHIFT != 0)
            creek_report_mismatch(ues[index]);
    }
}

void creek_check_barrier_flags(const struct creek_team *team, uint32_t sync_word)
{
    const struct creek_barrier_flags *flags = &team->flags[team->barrier_count % 2];
    sync_word = (sync_word & ~CREEK_SYNC_PHASE) | (team->barrier_count / 2 & CREEK_SYNC_PHASE);
    check_stage(flags->row, team->row.ue, team->row_length, sync_word);
    check_stage(flags->column, team->column.ue, team->column_length, sync_word);
}
