/* The flagged protocol: packets of up to 1 KiB, pipelined line by line with no separate flags.
 *
 *   1. The sender takes a new sequence flag and writes the mailbox: the flag, then the first bytes.
 *   2. Without pausing, it writes the rest into its own flagged lines, each 28 bytes and the flag.
 *   3. The receiver reads each of those lines until it shows the flag.
 *
 * A packet reserves half of the lines, or all, until its ack. The last word of these lines only
 * ever holds a flag, so data cannot be mistaken for one. */
#include "rcce/transport/flagged.h"

#include <sys/param.h>

/* The flag starts close to its wrap, so that every longer run crosses that. */
CREEK_HOT_PAGE struct creek_flagged_state creek_flagged_state = {.last_flag =
                                                                     CREEK_FINAL_LINE_FLAG - 2000};

static struct creek_half *const halves = creek_flagged_state.halves;

/* Releases `half` if its packet is acknowledged, which a later packet of the owner implies. */
static inline bool is_free(struct creek_half *half, bool may_poll)
{
    struct creek_endpoint *owner = half->owner;
    if (owner != NULL &&
        (owner->sent != half->sequence || creek_poll_ack(owner, half->sequence, may_poll)))
        half->owner = NULL;
    return half->owner == NULL;
}

static inline bool needs_both_halves(const struct creek_endpoint *endpoint, size_t length)
{
    return length > creek_get_first_bytes(endpoint) + CREEK_FLAGGED_HALF_LINES * CREEK_LINE_PAYLOAD;
}

CREEK_IN_REGISTERS uint32_t creek_find_flagged_lines(const struct creek_endpoint *endpoint,
                                                     size_t length)
{
    /* Old flags would recur, so they are erased once nobody reads them. */
    bool must_erase = creek_flagged_state.last_flag == CREEK_FINAL_LINE_FLAG;
    bool needs_both = must_erase || needs_both_halves(endpoint, length);
    bool is_lower_free = is_free(&halves[0], true);
    bool is_upper_free = is_free(&halves[1], needs_both == is_lower_free);
    if (needs_both ? !is_lower_free || !is_upper_free : !is_lower_free && !is_upper_free)
        return 0;
    if (must_erase) {
        creek_mpb_zero(creek_locate_flagged_lines(creek_my_ue, 0), CREEK_FLAGGED_LINES);
        creek_flagged_state.last_flag = CREEK_FIRST_LINE_FLAG;
    }
    return CREEK_PROTOCOL_FLAGGED | (is_lower_free ? 0 : CREEK_UPPER_HALF);
}

CREEK_HOT_CODE CREEK_IN_REGISTERS void creek_put_flagged(struct creek_line *line, const char *data,
                                                         size_t length)
{
    const char *last = data + length - 1;
    for (; data + CREEK_LINE_PAYLOAD <= last; data += CREEK_LINE_PAYLOAD)
        creek_put_flagged_line(line++, data, creek_flagged_state.last_flag,
                               MIN(data + 2 * CREEK_LINE_PAYLOAD - 1, last));
    data = (const char *)creek_pad_to_line(data, (size_t)(last + 1 - data));
    creek_put_flagged_line(line, data, creek_flagged_state.last_flag, last);
}

CREEK_HOT_CODE CREEK_IN_REGISTERS void creek_end_flagged_send(struct creek_endpoint *endpoint,
                                                              uint32_t description)
{
    size_t length = description >> CREEK_LENGTH_SHIFT;
    bool is_upper = (description & CREEK_UPPER_HALF) != 0;
    if (!is_upper)
        halves[0] = (struct creek_half){endpoint, endpoint->sent};
    if (is_upper || needs_both_halves(endpoint, length))
        halves[1] = (struct creek_half){endpoint, endpoint->sent};
    bool is_sole = !is_upper && (halves[1].owner == NULL || halves[1].owner == endpoint);
    creek_flagged_state.sole_owner =
        is_sole && creek_flagged_state.last_flag != CREEK_FINAL_LINE_FLAG ? endpoint : NULL;
    CREEK_RECORD_MESSAGE(CREEK_TRACE_SENT, endpoint->channel, endpoint->ue, length);
}
