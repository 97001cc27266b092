/* Checks for test programs, guest and host. The first failure ends the program with status 1. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

/* For integers; a failure shows both values. */
#define CHECK_EQUAL(actual, expected)                                                              \
    check_equal(__FILE__, __LINE__, #actual " == " #expected, (long long)(actual),                 \
                (long long)(expected))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

__attribute__((noreturn)) static inline void check_failed(const char *file, int line,
                                                          const char *text)
{
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    exit(1);
}

static inline void check_equal(const char *file, int line, const char *text, long long actual,
                               long long expected)
{
    if (actual == expected)
        return;
    fprintf(stderr, "%s:%d: got %lld, expected %lld\n", file, line, actual, expected);
    check_failed(file, line, text);
}

/* Marsaglia's xorshift, for seeded property tests. Any seed but 0 will do. */
static inline uint32_t check_random(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

#endif
