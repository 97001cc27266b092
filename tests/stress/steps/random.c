#include "tests/stress/steps/random.h"

#include "rcce/transport/transport.h"
#include "tests/check.h"

#include <sys/param.h>

static uint32_t shared_state, local_state;

void seed_prngs(uint32_t seed)
{
    shared_state = hash_word(seed) | 1;
    local_state = hash_word(shared_state + (uint32_t)creek_my_ue + 1) | 1;
}

int next_shared_random(int bound)
{
    return (int)(check_random(&shared_state) % (uint32_t)bound);
}

int next_local_random(int bound)
{
    return (int)(check_random(&local_state) % (uint32_t)bound);
}

uint32_t generate_key(void)
{
    return check_random(&shared_state);
}

static int generate_boundary_length(void)
{
    static const int packet_boundaries[] = {0, 20, 28, 32, 64, 200, 520, 528, 1032, 1040, 2060};
    int small_chunk_bytes = (int)creek_get_chunk_bytes(CREEK_SMALL_CHUNK_LINES);
    int half_pool = (int)creek_layout.pool_lines / 2;
    int inline_bytes = 12 + 8 * next_shared_random(2);
    switch (next_shared_random(8)) {
    case 0:
        return 16 + 8 * next_shared_random(2) +
               (int)CREEK_LINE_PAYLOAD * next_shared_random(CREEK_FLAGGED_LINES);
    case 1:
        return inline_bytes + (next_shared_random(8) != 0
                                   ? small_chunk_bytes * (8 + next_shared_random(64))
                                   : (int)creek_get_chunk_bytes(CREEK_LARGE_CHUNK_LINES) *
                                         (28 + next_shared_random(17)));
    case 2:
        return inline_bytes + half_pool / (int)CREEK_SMALL_CHUNK_LINES / 2 * small_chunk_bytes *
                                  (1 + next_shared_random(6));
    case 3:
        return half_pool * CREEK_LINE_BYTES * (1 + next_shared_random(2)) +
               24 * next_shared_random(2);
    default:
        return packet_boundaries[next_shared_random(COUNT_OF(packet_boundaries))];
    }
}

size_t generate_length(size_t limit)
{
    int kind = next_shared_random(1000);
    if (kind == 0)
        return limit - (size_t)next_shared_random((int)limit / 16 + 1);
    int bytes = kind < 10    ? next_shared_random(40000)
                : kind < 100 ? next_shared_random(5000)
                : kind < 250 ? next_shared_random(1100)
                : kind < 550 ? generate_boundary_length()
                             : next_shared_random(40);
    bytes += next_shared_random(3) - 1;
    return (size_t)MAX(bytes, 0) % (limit + 1);
}

int generate_ue(void)
{
    /* Half of the traffic stays among a few cores, so that it competes for the same endpoints. */
    int count = creek_layout.ue_count;
    return next_shared_random(2) ? next_shared_random(count) : next_shared_random(MIN(count, 3));
}

int generate_ue_except(int ue)
{
    int other = generate_ue();
    return other != ue ? other : (ue + 1) % creek_layout.ue_count;
}

void inject_random_delay(void)
{
    if (next_local_random(4) != 0)
        return;
    creek_relax();
    for (int remaining = next_local_random(64) == 0 ? next_local_random(30000)
                                                    : next_local_random(500);
         remaining != 0; remaining--)
        __asm__ volatile("");
}
