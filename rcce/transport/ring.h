/* Finding a ring for a stream, and resetting its flags so that data is never mistaken for one. */
#ifndef RCCE_TRANSPORT_RING_H
#define RCCE_TRANSPORT_RING_H

#include "rcce/transport/reservation.h"

/* A ring descriptor travels in place of the length: the ring's first unit, its count of units, and
 * two bits. */
enum {
    CREEK_NO_RING = 0,
    CREEK_UNIT_MASK = 0x1F,
    CREEK_FALLBACK_UNIT = CREEK_UNIT_MASK, /* as the first: the pair's own ring in DRAM */
    CREEK_UNIT_COUNT_SHIFT = 5,
    CREEK_LARGE_CHUNKS = 0x400,
    CREEK_NO_CHUNKS = 0x800, /* a bulk packet */
};

struct creek_ring_state {
    uint32_t next_flag;
    /* The units of the pool whose small chunks, and whose large ones, all hold old flags. */
    uint32_t small_units, large_units;
    bool is_contended; /* two sends have needed more than the pool holds */
} __attribute__((aligned(16)));

extern struct creek_ring_state creek_ring_state;

/* Returns the descriptor of a ring for `length` bytes. The caller must write the mailbox next, and
 * reserve the ring. CREEK_NO_RING does not last: see the endpoint's `retry_count`. */
CREEK_IN_REGISTERS uint32_t creek_find_ring(struct creek_endpoint *endpoint, size_t length,
                                            bool is_blocking);
CREEK_IN_REGISTERS void creek_advance_ring_flag(uint32_t count);

/* The fallback rings lie in the sender's staging area. */
struct creek_line *creek_locate_fallback_ring(int channel, int sender, int receiver);

static inline bool creek_is_in_pool(uint32_t descriptor)
{
    return __builtin_expect((descriptor & CREEK_UNIT_MASK) != CREEK_FALLBACK_UNIT, 1);
}

static inline struct creek_line *creek_locate_ring(uint32_t descriptor, int channel, int sender,
                                                   int receiver)
{
    return creek_is_in_pool(descriptor)
               ? creek_get_pool(sender) + (descriptor & CREEK_UNIT_MASK) * CREEK_UNIT_LINES
               : creek_locate_fallback_ring(channel, sender, receiver);
}

static inline uint8_t creek_count_ring_units(uint32_t descriptor)
{
    return descriptor >> CREEK_UNIT_COUNT_SHIFT & CREEK_UNIT_MASK;
}

#endif
