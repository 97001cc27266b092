/* A flag word that may hold something else is first reset to an old flag: after boot, after a
 * collective, a bulk packet or large chunks, and in each new epoch, which comes well before the
 * flags wrap. */
#include "rcce/transport/ring.h"

#include <sys/param.h>

#define EPOCH_SHIFT         28
#define FALLBACK_RING_LINES 256u
#define LARGE_CHUNK_UNITS   ((int)(CREEK_LARGE_CHUNK_LINES / CREEK_UNIT_LINES))

static_assert(CREEK_LARGE_CHUNKS_FROM_BYTES > CREEK_MPB_BYTES, "one pass has small chunks");

/* Any start will do; from here, flags are normal numbers to creek_put_line_x87. */
struct creek_ring_state creek_ring_state = {.next_flag = 0x00100000};

/* For each channel, the UEs whose fallback ring holds old flags. */
static uint64_t reset_fallback_rings[CREEK_CHANNELS];

struct creek_line *creek_locate_fallback_ring(int channel, int sender, int receiver)
{
    return (struct creek_line *)creek_get_staging_area(creek_boot.core_of_ue[sender]) +
           (uint32_t)(channel * CREEK_MAX_CORES + receiver) * FALLBACK_RING_LINES;
}

CREEK_IN_REGISTERS void creek_advance_ring_flag(uint32_t count)
{
    struct creek_ring_state *state = &creek_ring_state;
    uint32_t epoch = state->next_flag >> EPOCH_SHIFT;
    state->next_flag += count;
    if (state->next_flag >> EPOCH_SHIFT != epoch) {
        state->small_units = state->large_units = 0;
        reset_fallback_rings[CREEK_CHANNEL_RCCE] = reset_fallback_rings[CREEK_CHANNEL_MPI] = 0;
    }
}

/* Resets the small chunks' flags, which include the large ones', in the `units` from `line` on.
 * Each store is pushed out of the write-combine buffer by the next, and the last by the mailbox. */
CREEK_IN_REGISTERS __attribute__((noinline)) static void reset_flags(struct creek_line *line,
                                                                     uint32_t units)
{
    for (; units != 0; units >>= 1, line += CREEK_UNIT_LINES)
        for (uint32_t index = 0; units & 1 && index < CREEK_UNIT_LINES;
             index += CREEK_SMALL_CHUNK_LINES)
            *creek_locate_chunk_flag(line + index, CREEK_SMALL_CHUNK_LINES) =
                creek_ring_state.next_flag - 1;
}

__attribute__((cold)) static uint32_t take_fallback_ring(const struct creek_endpoint *endpoint)
{
    if (endpoint->retry_count < CREEK_RETRY_LIMIT)
        return CREEK_NO_RING;
    if ((reset_fallback_rings[endpoint->channel] >> endpoint->ue & 1) == 0)
        reset_flags(creek_locate_fallback_ring(endpoint->channel, creek_my_ue, endpoint->ue),
                    UINT32_MAX);
    reset_fallback_rings[endpoint->channel] |= 1ULL << endpoint->ue;
    return CREEK_FALLBACK_UNIT | CREEK_UNIT_MASK << CREEK_UNIT_COUNT_SHIFT;
}

CREEK_IN_REGISTERS uint32_t creek_find_ring(struct creek_endpoint *endpoint, size_t length,
                                            bool is_blocking)
{
    struct creek_ring_state *state = &creek_ring_state;
    int pool_units = creek_count_pool_units();
    /* A sixteenth covers the flags. */
    int count = (int)MIN((length + length / 16) / (CREEK_UNIT_LINES * CREEK_LINE_BYTES) + 1,
                         (uint32_t)pool_units);
    int first = is_blocking || !state->is_contended
                    ? creek_find_pool_units(endpoint, 0, pool_units - count, count)
                    : CREEK_NOT_FREE;
    uint32_t chunk_size = 0;
    if (__builtin_expect(first < 0, 0)) {
        /* A grant or a collective holds the pool only for a moment. */
        state->is_contended |= creek_reservations.acquired_units == 0;
        count = MIN(count, pool_units / 2);
        first = creek_find_pool_units(endpoint, 0, pool_units - count, count);
        if (first < 0)
            return take_fallback_ring(endpoint);
    } else if (length >= CREEK_LARGE_CHUNKS_FROM_BYTES &&
               count >= CREEK_MIN_LARGE_CHUNKS * LARGE_CHUNK_UNITS) {
        count = MIN(count / LARGE_CHUNK_UNITS, CREEK_MAX_LARGE_CHUNKS) * LARGE_CHUNK_UNITS;
        chunk_size = CREEK_LARGE_CHUNKS;
    }
    uint32_t units = creek_make_unit_mask(first, count);
    uint32_t unsafe_units = units & ~(chunk_size != 0 ? state->large_units : state->small_units);
    if (__builtin_expect(unsafe_units != 0, 0))
        reset_flags(creek_get_pool(creek_my_ue), unsafe_units);
    state->large_units |= units;
    state->small_units = chunk_size != 0 ? state->small_units & ~units : state->small_units | units;
    return chunk_size | (uint32_t)(count << CREEK_UNIT_COUNT_SHIFT | first);
}
