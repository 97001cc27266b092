/* The flagged protocol (flagged.c) and its split variant (split.c). */
#ifndef RCCE_TRANSPORT_FLAGGED_H
#define RCCE_TRANSPORT_FLAGGED_H

#include "rcce/transport/endpoint.h"

#define CREEK_FLAGGED_HALF_LINES (CREEK_FLAGGED_LINES / 2)
/* A line of the receiver's pool, and the flagged line that covers it. */
#define CREEK_PAIR_BYTES (CREEK_LINE_BYTES + CREEK_LINE_PAYLOAD)

/* Sequence flags are never zero, and are normal numbers to creek_put_line_x87. */
#define CREEK_FIRST_LINE_FLAG 0x00100000u
#define CREEK_FINAL_LINE_FLAG 0x7FE00000u

struct creek_flagged_state {
    const struct creek_endpoint *sole_owner; /* if not NULL, no other holds either half */
    uint32_t last_flag;                      /* there is no sole owner at the final one */
    struct creek_half {
        struct creek_endpoint *owner; /* NULL if it is free */
        uint32_t sequence;            /* of the owner's packet there */
    } halves[2];
} __attribute__((aligned(CREEK_LINE_BYTES)));

extern struct creek_flagged_state creek_flagged_state;

/* The longest flagged packet: at least 1 KiB on either channel. */
static inline size_t creek_get_flagged_limit(size_t inline_bytes)
{
    return inline_bytes - sizeof(uint32_t) + CREEK_FLAGGED_LINES * CREEK_LINE_PAYLOAD;
}

static inline struct creek_line *creek_locate_flagged_lines(int ue, uint32_t header)
{
    struct creek_line *lines = creek_layout.mpb_base[ue] + creek_layout.flagged;
    return header & CREEK_UPPER_HALF ? lines + CREEK_FLAGGED_HALF_LINES : lines;
}

static inline struct creek_line *creek_locate_own_lines(uint32_t header)
{
    return creek_layout.own_flagged + (header & CREEK_UPPER_HALF ? CREEK_FLAGGED_HALF_LINES : 0);
}

/* Returns the protocol and half for the header, or 0 if too few lines are free. */
CREEK_IN_REGISTERS uint32_t creek_find_flagged_lines(const struct creek_endpoint *endpoint,
                                                     size_t length);

/* Writes the mailbox, with `mode` in its header. Returns the description, or 0 if too few lines are
 * free. The lines, with creek_flagged_state.last_flag, and creek_end_flagged_send must follow. */
static inline uint32_t creek_begin_flagged_send(struct creek_endpoint *endpoint, const void *data,
                                                size_t length,
                                                const struct creek_envelope *envelope,
                                                uint32_t mode)
{
    uint32_t description = CREEK_PROTOCOL_FLAGGED;
    if (__builtin_expect(creek_flagged_state.sole_owner != endpoint, 0)) {
        description = creek_find_flagged_lines(endpoint, length);
        if (description == 0)
            return 0;
    }
    description |= length << CREEK_LENGTH_SHIFT | mode;
    endpoint->outbox->word[0] = ++creek_flagged_state.last_flag;
    creek_write_mailbox(endpoint, 1, data, envelope, description);
    return description;
}

/* Writes `length` bytes, at least 1, into flagged lines from `line` on. */
CREEK_IN_REGISTERS void creek_put_flagged(struct creek_line *line, const char *data, size_t length);
CREEK_IN_REGISTERS void creek_end_flagged_send(struct creek_endpoint *endpoint,
                                               uint32_t description);

/* Copies the data of `mailbox`, and returns where the rest of the packet goes. */
static inline char *creek_copy_flagged_mailbox(const struct creek_line *mailbox, void *data,
                                               size_t inline_bytes)
{
    creek_unaligned_word *words = data;
    creek_move_pair(words, mailbox->word + 1);
    creek_move_pair(words + 2, mailbox->word + 3);
    if (inline_bytes == CREEK_LINE_PAYLOAD)
        creek_move_pair(words + 4, mailbox->word + 5);
    return (char *)data + inline_bytes - sizeof(uint32_t);
}

/* The writer is at work, so this wait is short. */
static inline void creek_wait_for_line(const struct creek_line *line, uint32_t flag)
{
    if (__builtin_expect(line->word[CREEK_LAST_WORD] != flag, 0))
        while (creek_invalidate_and_read(&line->word[CREEK_LAST_WORD]) != flag)
            continue;
}

/* Fills `data` up to `end`; the caller has prefetched its first and last byte. A read of the mesh
 * overlaps nothing, so each instruction here adds to the time per line. */
__attribute__((always_inline)) static inline void
creek_get_flagged(char *data, char *end, const struct creek_line *line, uint32_t flag)
{
    for (const char *last = end - CREEK_LINE_PAYLOAD; data < last; line++) {
        creek_wait_for_line(line, flag);
        creek_prefetch_word(data + CREEK_LINE_PAYLOAD - sizeof(uint32_t));
        creek_move_seven((creek_unaligned_word *)data, line->word);
        data += CREEK_LINE_PAYLOAD;
    }
    creek_wait_for_line(line, flag);
    creek_read_partial(data, line->word, (size_t)(end - data));
}

/* Brings the start and the end of a packet's destination into the cache. */
static inline void creek_prefetch_destination(const void *data, size_t length)
{
    if (length != 0) {
        creek_prefetch(data);
        creek_prefetch((const char *)data + length - 1);
    }
    if (length > CREEK_LINE_BYTES)
        creek_prefetch((const char *)data + CREEK_LINE_BYTES);
}

/* split.c */

/* Returns false, with nothing written, if the packet is too long or the peer grants no buffer.
 * A packet that it writes has its RTR. */
CREEK_IN_REGISTERS bool creek_try_split_send(struct creek_endpoint *endpoint, const char *data,
                                             size_t length, const struct creek_envelope *envelope,
                                             uint32_t mode);
/* Copies the split packet that has arrived, without consuming it. */
CREEK_IN_REGISTERS void creek_read_split(const struct creek_endpoint *endpoint, char *data);

#endif
