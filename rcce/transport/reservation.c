#include "rcce/transport/reservation.h"

#include <stdlib.h>
#include <sys/param.h>

#define ALL_UNITS UINT32_MAX

CREEK_HOT_PAGE struct creek_reservations creek_reservations;

static inline int find_gap(uint32_t reserved, int first, int last, int count)
{
    if ((reserved & creek_make_unit_mask(first, count)) == 0)
        return first;
    uint32_t starts = ~reserved;
    for (int length = 1; length < count; length *= 2)
        starts &= starts >> MIN(length, count - length);
    starts &= creek_make_unit_mask(MIN(first, last), abs(last - first) + 1);
    if (starts == 0)
        return CREEK_NOT_FREE;
    return first < last ? __builtin_ctz(starts) : 31 - __builtin_clz(starts);
}

static inline bool has_expired(const struct creek_reservation *reservation)
{
    return reservation->owner->acked - reservation->first_ack >= reservation->ack_span;
}

/* Drops the reservations that have expired, and returns the units of the others. */
static inline uint32_t collect_reserved(void)
{
    struct creek_reservations *all = &creek_reservations;
    uint32_t reserved = all->acquired_units;
    for (struct creek_reservation *each = all->list + all->count; each-- != all->list;) {
        if (!has_expired(each))
            reserved |= each->units;
        else if (each != &all->list[--all->count])
            *each = all->list[all->count];
    }
    return reserved;
}

/* Polls the owners, and returns ALL_UNITS as soon as one has expired. Otherwise returns the units
 * of those whose send is complete, and whose peer has committed to take the packet and needs no
 * credit for that. */
__attribute__((noinline)) static uint32_t poll_owners(void)
{
    uint32_t expiring = 0;
    for (uint32_t index = 0; index < creek_reservations.count; index++) {
        const struct creek_reservation *each = &creek_reservations.list[index];
        creek_poll_header(each->owner);
        if (has_expired(each))
            return ALL_UNITS;
        if (each->ack_span == CREEK_PACKET_STEP && each->owner->acked & CREEK_ACK_READY &&
            each->owner->sends.first == NULL)
            expiring |= each->units;
    }
    return expiring;
}

CREEK_IN_REGISTERS int creek_find_units(int first, int last, int count, uint32_t poll_count)
{
    for (uint32_t expiring = ALL_UNITS;; poll_count -= expiring != ALL_UNITS) {
        uint32_t reserved = collect_reserved();
        int unit = reserved == 0 ? first : find_gap(reserved, first, last, count);
        if (unit >= 0 ||
            (expiring != ALL_UNITS && find_gap(reserved & ~expiring, first, last, count) < 0))
            return unit;
        if (poll_count == 0)
            return CREEK_FREE_SOON;
        expiring = poll_owners();
    }
}

CREEK_IN_REGISTERS bool creek_acquire_pool(bool may_wait)
{
    if (creek_reservations.acquired_units != 0 ||
        (!creek_is_pool_unused() &&
         creek_find_units(0, 0, CREEK_MAX_UNITS, may_wait ? CREEK_POLLS_FOR_READER : 1) != 0))
        return false;
    creek_reservations.acquired_units = creek_make_unit_mask(0, CREEK_MAX_UNITS);
    return true;
}
