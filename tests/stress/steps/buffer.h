/* Buffers at any alignment, on the stack, the heap or in shared DRAM, between guard bytes. */
#ifndef TESTS_STRESS_STEPS_BUFFER_H
#define TESTS_STRESS_STEPS_BUFFER_H

#include <stddef.h>
#include <stdint.h>

/* Above the length from which a receiver bypasses its caches. */
#define MAX_MESSAGE_BYTES (420U * 1024)
#define ARENA_BYTES       (1024U * 1024)

struct buffer {
    char *data;
    size_t bytes;
    struct region *region; /* NULL on the heap */
    void *block;
};

/* Adds the ARENA_BYTES at `start` to the memory that buffers are allocated from. */
void add_arena(char *start);

/* Returns a buffer of `bytes` filled with the guard pattern. */
struct buffer allocate_buffer(size_t bytes);

/* Checks the guard bytes around `buffer`, and frees it. */
void free_buffer(const struct buffer *buffer);

void fill_buffer(char *data, size_t bytes, uint32_t key);
void expect_filled(const char *data, size_t bytes, uint32_t key);
void expect_unwritten(const char *data, size_t bytes);

#endif
