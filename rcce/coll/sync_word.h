/* The word that members store for each other in a collective. It identifies this use of a flag or
 * line and summarises the call, so that one comparison both waits and checks agreement.
 *
 *   bits 0-1   phase: until it is written, a flag holds the preceding phase, or zero
 *   bit  2     POOL_BUSY: a pending send holds some member's pool
 *   bit  3     HAS_VALUE: bits 8-21 are no part of the signature; a barrier takes their maximum
 *   bits 4-7   the collective's sequence number in its team
 *   bits 8-31  the signature: kind, root, length and the group's context */
#ifndef RCCE_COLL_SYNC_WORD_H
#define RCCE_COLL_SYNC_WORD_H

#include <stddef.h>
#include <stdint.h>

#define CREEK_SYNC_PHASE         0x03u
#define CREEK_SYNC_POOL_BUSY     0x04u
#define CREEK_SYNC_HAS_VALUE     0x08u
#define CREEK_SYNC_SEQUENCE      0xF0u
#define CREEK_SYNC_SEQUENCE_STEP 0x10u
#define CREEK_SIGNATURE_SHIFT    8
#define CREEK_SYNC_MAX_VALUE     0x3FFFu
#define CREEK_SYNC_VALUE         (CREEK_SYNC_MAX_VALUE << CREEK_SIGNATURE_SHIFT)

enum creek_collective_kind {
    CREEK_BARRIER,
    CREEK_BROADCAST,
    CREEK_REDUCE,
    CREEK_REDUCE_SCATTER,
    CREEK_GATHER,
    CREEK_SCATTER,
    CREEK_SCAN,
    CREEK_COLLECTIVE_KINDS,
};

/* Calls that differ in one argument only differ in signature, for lengths up to 16 MiB. */
static inline uint32_t creek_make_signature(enum creek_collective_kind kind, size_t bytes, int root)
{
    return (bytes + ((uint32_t)root << 15) + ((uint32_t)kind << 21)) << CREEK_SIGNATURE_SHIFT;
}

static inline uint32_t creek_set_sync_value(uint32_t sync_word, uint32_t value)
{
    return (sync_word & ~CREEK_SYNC_VALUE) | CREEK_SYNC_HAS_VALUE | value << CREEK_SIGNATURE_SHIFT;
}

static inline uint32_t creek_get_sync_value(uint32_t sync_word)
{
    return (sync_word & CREEK_SYNC_VALUE) >> CREEK_SIGNATURE_SHIFT;
}

/* Waits until `flag`, which UE `ue` writes, has the phase of `sync_word`, and ends the run if the
 * two signatures differ. Returns `sync_word` with the flag's POOL_BUSY and the greater value. The
 * caller has invalidated since the flag last had that phase. */
struct creek_team;
uint32_t creek_wait_for_sync_word(const struct creek_team *team, const volatile uint32_t *flag,
                                  uint32_t sync_word, int ue);

[[noreturn]] void creek_report_mismatch(int ue) __attribute__((cold));

#endif
