/* Prefix reduction by recursive doubling (Hillis and Steele, 1986), a piece at a time.
 *
 *   1. In each step a member publishes its partial result, which covers a run of ranks up to its
 *      own: in its next mailbox line if it fits, or else in its staging buffer.
 *   2. It extends that by the partial results of the runs just below.
 *
 * Pieces of one line multiply their runs by a larger radix, which saves steps. */
#include "rcce/coll/mailbox.h"
#include "rcce/coll/staging.h"

#include <string.h>

__attribute__((always_inline)) static inline void scan_piece(struct creek_collective *call,
                                                             size_t start, size_t length,
                                                             bool is_inclusive, bool is_inline,
                                                             size_t *half)
{
    const struct creek_group *group = call->group;
    const struct creek_reduction *reduction = call->reduction;
    struct creek_team *team = call->team;
    size_t count = length / reduction->element_bytes;
    int radix = length <= CREEK_LINE_BYTES ? CREEK_SCAN_RADIX : 2;
    char *partial = creek_executor.scratch;
    char *out = call->out + start;
    creek_copy_bytes(partial, call->in + start, length);
    for (int run = 1; run < group->size; run *= radix) {
        struct creek_team_mailbox mailbox = {};
        if (is_inline) {
            creek_reserve_mailboxes(team, 1, call->sync_word, false);
            mailbox = creek_advance_mailbox(team, call->sync_word);
            creek_write_mailbox(mailbox, partial);
        } else {
            *half = creek_switch_half(*half);
            if (group->rank + run < group->size)
                creek_put_staged(call, *half, partial, length);
            creek_synchronize(call);
        }
        for (int left = radix - 1, source = group->rank - run; left > 0 && source >= 0;
             left--, source -= run) {
            const char *operand = is_inline ? creek_read_mailbox(team, mailbox, group->ue[source])
                                            : creek_get_staging(call, source) + *half;
            reduction->combine(operand, partial, count, reduction);
            if (is_inclusive)
                continue;
            if (source == group->rank - 1)
                creek_mpb_get(out, operand, length);
            else
                reduction->combine(operand, out, count, reduction);
        }
    }
    if (is_inclusive)
        creek_copy_bytes(out, partial, length);
}

void creek_scan(const struct creek_group *group, const void *in, void *out, size_t count,
                const struct creek_reduction *reduction, bool is_inclusive)
{
    size_t bytes = count * reduction->element_bytes;
    if (group->size == 1) {
        memmove(out, in, is_inclusive ? bytes : 0);
        return;
    }
    struct creek_collective call;
    creek_begin_collective(&call, group, CREEK_SCAN, bytes, is_inclusive);
    call.reduction = reduction;
    call.in = in;
    call.out = out;
    if (bytes <= CREEK_LINE_PAYLOAD && call.team != NULL) {
        scan_piece(&call, 0, bytes, is_inclusive, true, NULL);
        return;
    }
    size_t piece = creek_executor.half_bytes - creek_executor.half_bytes % reduction->element_bytes;
    size_t half = 0;
    creek_open_staging(&call);
    for (size_t start = 0; start < bytes; start += piece)
        scan_piece(&call, start, MIN(piece, bytes - start), is_inclusive, false, &half);
    creek_close_staging(&call);
}
