/* Two PRNGs. All cores read the shared one in the same order, and so derive the same schedule
 * without communication. The local one differs by core, and decides only what no other core needs.
 */
#ifndef TESTS_STRESS_STEPS_RANDOM_H
#define TESTS_STRESS_STEPS_RANDOM_H

#include <stddef.h>
#include <stdint.h>

void seed_prngs(uint32_t seed);

int next_shared_random(int bound);
int next_local_random(int bound);

/* Returns a key that determines the content of a message. */
uint32_t generate_key(void);

/* Mostly small, often at the boundary between two protocols, and rarely near `limit`. */
size_t generate_length(size_t limit);

int generate_ue(void);
int generate_ue_except(int ue);

/* At one call in four, spins outside the library for a random time. */
void inject_random_delay(void);

static inline uint32_t hash_word(uint32_t value)
{
    value = (value ^ value >> 16) * 0x9E3779B1U;
    value = (value ^ value >> 15) * 0x9E3779B1U;
    return value ^ value >> 13;
}

#endif
