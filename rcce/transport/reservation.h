/* Who may use the pool. It is divided into units, and a packet reserves adjacent ones until its
 * ack. A send that finds too few goes another way, so a slow receiver delays nobody else.
 *
 * A line costs its writer or its reader the hops between them. So a far receiver that has nothing
 * else to do takes on only half of the hops, by a buffer grant:
 *
 *   1. It acquires its own pool, and sets the grant bit of `ack`.
 *   2. The sender tests that bit as it begins the packet. If it is set, the sender puts some lines
 *      into the receiver's pool, and marks the sequence flags that cover them.
 *   3. The grant ends with the packet. */
#ifndef RCCE_TRANSPORT_RESERVATION_H
#define RCCE_TRANSPORT_RESERVATION_H

#include "rcce/transport/endpoint.h"

#define CREEK_MAX_UNITS 30

struct creek_reservation {
    struct creek_endpoint *owner;
    uint32_t first_ack, ack_span; /* it lasts while the owner's `acked` is in this range */
    uint32_t units;               /* a bit for each */
};

struct creek_reservations {
    uint32_t count;
    uint32_t acquired_units; /* by this core itself */
    struct creek_reservation list[CREEK_MAX_UNITS];
} __attribute__((aligned(CREEK_LINE_BYTES)));

extern struct creek_reservations creek_reservations;

enum { CREEK_FREE_SOON = -1, CREEK_NOT_FREE = -2 };

/* Returns where `count` free units begin, trying from `first` to `last` in either direction. A send
 * may complete while its receiver is still copying; this polls `poll_count` times for such acks. */
CREEK_IN_REGISTERS int creek_find_units(int first, int last, int count, uint32_t poll_count);

static inline uint32_t creek_make_unit_mask(int first, int count)
{
    return ((1U << count) - 1) << first;
}

static inline int creek_count_pool_units(void)
{
    return (int)(creek_layout.pool_lines / CREEK_UNIT_LINES);
}

/* creek_find_units for `endpoint`, whose outbox is free. The caller reserves what it finds. */
static inline int creek_find_pool_units(const struct creek_endpoint *endpoint, int first, int last,
                                        int count)
{
    struct creek_reservations *all = &creek_reservations;
    if (all->count == 1 && all->list[0].owner == endpoint)
        all->count = 0;
    return (all->count | all->acquired_units) == 0
               ? first
               : creek_find_units(first, last, count, CREEK_POLLS_FOR_READER);
}

/* A quick, sufficient test that no packet holds any of the pool. */
static inline bool creek_is_pool_unused(void)
{
    return creek_reservations.count == 0;
}

/* Reserves free `units` for the packet whose mailbox was written last. */
static inline void creek_reserve_units(struct creek_endpoint *endpoint, uint32_t units,
                                       uint32_t credit_count)
{
    creek_reservations.list[creek_reservations.count++] =
        (struct creek_reservation){endpoint, endpoint->sent - CREEK_PACKET_STEP,
                                   (credit_count + 1) * CREEK_PACKET_STEP, units};
}

/* Reserves the whole pool for this core until `acquired_units` is cleared, or returns false. */
CREEK_IN_REGISTERS bool creek_acquire_pool(bool may_wait);

/* Returns whether the grant is new, in which case the caller must send the ack. */
static inline bool creek_begin_grant(struct creek_endpoint *endpoint)
{
    if (!creek_acquire_pool(false))
        return false;
    endpoint->is_granting = true;
    endpoint->ack_pending |= CREEK_ACK_GRANT;
    return true;
}

static inline void creek_end_grant(struct creek_endpoint *endpoint)
{
    if (endpoint->is_granting)
        creek_reservations.acquired_units = 0;
    endpoint->is_granting = false;
}

#endif
