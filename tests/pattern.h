/* Messages whose every byte, and whose surroundings, can be checked. */
#ifndef TESTS_PATTERN_H
#define TESTS_PATTERN_H

#include "tests/check.h"

#include <string.h>

#define PATTERN_GUARD_BYTES 40
#define PATTERN_GUARD_VALUE 0x5A

static inline char get_pattern_byte(uint32_t key, size_t index)
{
    return (char)(key * 37 + index + (index >> 8) * 11);
}

static inline void fill_pattern(char *data, size_t bytes, uint32_t key)
{
    for (size_t index = 0; index < bytes; index++)
        data[index] = get_pattern_byte(key, index);
}

static inline void check_pattern(const char *data, size_t bytes, uint32_t key)
{
    size_t index = 0;
    while (index < bytes && data[index] == get_pattern_byte(key, index))
        index++;
    CHECK_EQUAL(index, bytes);
}

/* Allocates `bytes` at `offset` past an aligned address, between guard bytes that free_guarded
 * checks. */
static inline char *allocate_guarded(size_t bytes, size_t offset)
{
    char *block = malloc(offset + bytes + 2 * PATTERN_GUARD_BYTES);
    CHECK(block != NULL);
    char *data = block + offset + PATTERN_GUARD_BYTES;
    memset(data - PATTERN_GUARD_BYTES, PATTERN_GUARD_VALUE, PATTERN_GUARD_BYTES);
    memset(data + bytes, PATTERN_GUARD_VALUE, PATTERN_GUARD_BYTES);
    return data;
}

static inline void free_guarded(char *data, size_t bytes, size_t offset)
{
    for (size_t index = 0; index < PATTERN_GUARD_BYTES; index++) {
        CHECK_EQUAL(*(data - 1 - index), PATTERN_GUARD_VALUE);
        CHECK_EQUAL(data[bytes + index], PATTERN_GUARD_VALUE);
    }
    free(data - PATTERN_GUARD_BYTES - offset);
}

#endif
