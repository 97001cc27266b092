/* The split protocol: flagged packets of up to 2 KiB, of which a far sender puts about half into
 * the receiver's pool.
 *
 *   1. A blocking receiver sends a buffer grant (reservation.h) with its RTR.
 *   2. A sender that sees it writes the mailbox and two flagged lines as in flagged.c.
 *   3. It continues in pairs: 32 bytes into every second line of the receiver's pool, where streams
 *      keep no flags, and then a flagged line.
 *   4. The receiver reads each flagged line until it shows the flag, and then copies the pair. */
#include "rcce/transport/transport.h"

#include <sys/param.h>

/* With these the writer gets so far ahead that the reader's first poll of a pair succeeds. */
#define UNPAIRED_LINES 2u
/* An end of 29 to 32 bytes takes two flagged lines in place of a pair. */
#define MAX_PAIRS (CREEK_FLAGGED_LINES - UNPAIRED_LINES - 1)

/* Whether `length` bytes, beyond those in the mailbox, fit the flagged lines and the pool. */
static inline bool can_split(size_t length)
{
    length -= UNPAIRED_LINES * CREEK_LINE_PAYLOAD;
    return __builtin_expect(length <= CREEK_MIN_POOL_LINES / 2 * CREEK_PAIR_BYTES, 1) ||
           length <= MIN(creek_layout.pool_lines / 2, MAX_PAIRS) * CREEK_PAIR_BYTES;
}

static inline void put_pairs(struct creek_line *line, const char *data, size_t length,
                             uint32_t flag, struct creek_line *remote)
{
    const char *last = data + length - 1;
    for (const struct creek_line *first_paired = line + UNPAIRED_LINES;;
         data += CREEK_LINE_PAYLOAD) {
        if (line >= first_paired) {
            if (data + CREEK_PAIR_BYTES > last)
                break;
            creek_put_full_line(remote, data, data + CREEK_PAIR_BYTES);
            remote += 2;
            data += CREEK_LINE_BYTES;
        }
        creek_put_flagged_line(line++, data, flag, MIN(data + CREEK_PAIR_BYTES - 1, last));
    }
    if (data + CREEK_LINE_BYTES <= last) {
        creek_move_line(remote->word, (const creek_unaligned_word *)data);
        data += CREEK_LINE_BYTES;
    }
    creek_put_flagged(line, data, (size_t)(last + 1 - data));
}

/* A peer that granted last time is probably just late, and could not be reading yet. */
CREEK_IN_REGISTERS __attribute__((noinline)) static bool
poll_for_grant(struct creek_endpoint *endpoint)
{
    creek_poll_ack(endpoint, endpoint->sent + CREEK_ACK_RTR,
                   endpoint->peer_grants ? CREEK_POLLS_FOR_GRANT : 0);
    endpoint->peer_grants = (endpoint->acked & CREEK_ACK_GRANT) != 0;
    return endpoint->peer_grants;
}

CREEK_IN_REGISTERS bool creek_try_split_send(struct creek_endpoint *endpoint, const char *data,
                                             size_t length, const struct creek_envelope *envelope,
                                             uint32_t mode)
{
    size_t mailbox_bytes = creek_get_first_bytes(endpoint);
    if (!can_split(length - mailbox_bytes))
        return false;
    /* The outbox is free, so a grant can only be for this packet. */
    if (__builtin_expect((endpoint->acked & CREEK_ACK_READY) == 0, 1))
        creek_poll_header(endpoint);
    if (__builtin_expect((endpoint->acked & CREEK_ACK_GRANT) == 0, 0) && !poll_for_grant(endpoint))
        return false;
    uint32_t description =
        creek_begin_flagged_send(endpoint, data, length, envelope, CREEK_PROTOCOL_SPLIT | mode);
    if (description == 0)
        return false;
    endpoint->peer_grants = true;
    put_pairs(creek_locate_own_lines(description), data + mailbox_bytes, length - mailbox_bytes,
              creek_flagged_state.last_flag, creek_get_pool(endpoint->ue));
    creek_end_flagged_send(endpoint, description);
    return true;
}

/* The caller has prefetched all of `data`, up to `end`. */
__attribute__((always_inline)) static inline void
get_pairs(const struct creek_endpoint *endpoint, char *data, char *end,
          const struct creek_line *line, const struct creek_line *pool, size_t inline_bytes)
{
    uint32_t flag = endpoint->inbox->word[0];
    data = creek_copy_flagged_mailbox(endpoint->inbox, data, inline_bytes);
#pragma GCC unroll 2
    for (uint32_t index = 0; index < UNPAIRED_LINES; index++, data += CREEK_LINE_PAYLOAD) {
        creek_wait_for_line(line, flag);
        creek_move_seven((creek_unaligned_word *)data, line++->word);
    }
    for (const char *last = end - CREEK_PAIR_BYTES; data < last;
         line++, pool += 2, data += CREEK_PAIR_BYTES) {
        creek_wait_for_line(line, flag);
        creek_move_line((creek_unaligned_word *)data, pool->word);
        creek_move_seven((creek_unaligned_word *)(data + CREEK_LINE_BYTES), line->word);
    }
    if (data < end - CREEK_LINE_BYTES) {
        creek_wait_for_line(line, flag);
        creek_move_line((creek_unaligned_word *)data, pool->word);
        data += CREEK_LINE_BYTES;
    }
    creek_get_flagged(data, end, line, flag);
}

CREEK_IN_REGISTERS void creek_read_split(const struct creek_endpoint *endpoint, char *data)
{
    size_t length = endpoint->last_header >> CREEK_LENGTH_SHIFT;
    creek_prefetch_range(data, length);
    get_pairs(endpoint, data, data + length,
              creek_locate_flagged_lines(endpoint->ue, endpoint->last_header),
              creek_get_pool(creek_my_ue), endpoint->inline_bytes);
}

/* Waits for a peer that is still copying out of the pool, but only until a packet arrives. */
static inline bool can_grant(struct creek_endpoint *endpoint)
{
    for (; !creek_has_packet(endpoint); creek_poll_header(endpoint)) {
        int unit = creek_is_pool_unused() ? 0 : creek_find_units(0, 0, CREEK_MAX_UNITS, 1);
        if (unit != CREEK_FREE_SOON)
            return unit == 0 && !creek_has_packet(endpoint);
    }
    return false;
}

__attribute__((always_inline)) static inline bool
try_receive_far(struct creek_endpoint *endpoint, char *data, size_t length,
                const struct creek_envelope *expected)
{
    if (creek_core.background_count != 0 || (expected != NULL && endpoint->is_bidirectional) ||
        !can_grant(endpoint)) {
        creek_send_rtr(endpoint);
        return false;
    }
    CREEK_ASSERT(creek_reservations.acquired_units == 0 || endpoint->is_granting);
    /* Nothing else can ask for the pool before this function returns, so it is acquired later. */
    endpoint->ack_pending |= CREEK_ACK_GRANT;
    creek_send_rtr(endpoint);

    const struct creek_line *lines = creek_locate_flagged_lines(endpoint->ue, 0);
    const struct creek_line *pool = creek_get_pool(creek_my_ue);
    CREEK_FORCE_EVALUATE(lines);
    CREEK_FORCE_EVALUATE(pool);
    if (can_split(length - creek_get_first_bytes(endpoint))) {
        creek_prepare_ack(endpoint, false);
        creek_prefetch_range(data, length);
        if (creek_poll_expected(endpoint, length << CREEK_LENGTH_SHIFT | CREEK_PROTOCOL_SPLIT,
                                expected, creek_core.spin_limit)) {
            get_pairs(endpoint, data, data + length, lines, pool, creek_get_inline_bytes(expected));
            creek_end_expected(endpoint, CREEK_PROTOCOL_SPLIT, expected, true);
            return true;
        }
    }
    creek_begin_grant(endpoint);
    return false;
}

CREEK_IN_REGISTERS bool creek_try_receive_far(struct creek_endpoint *endpoint, char *data,
                                              size_t length, const struct creek_envelope *expected)
{
    return expected == NULL ? try_receive_far(endpoint, data, length, NULL)
                            : try_receive_far(endpoint, data, length, expected);
}
