#include "tests/stress/steps/buffer.h"

#include "tests/stress/steps/random.h"
#include "tests/stress/steps/schedule.h"

#include "arch/scc/mpb.h"

#include <string.h>

#define GUARD_BYTES       36U
#define MARGIN_BYTES      (2 * GUARD_BYTES + CREEK_LINE_BYTES)
#define REGIONS_PER_ARENA 9
#define GUARD_PATTERN     0x5A5A5A5AU
#define WORD_STEP         0x9E3779B9U

struct region {
    char *start;
    size_t bytes;
    bool in_use;
};

static struct region regions[2 * REGIONS_PER_ARENA];
static int region_count;

void add_arena(char *start)
{
    CHECK(start != NULL && region_count < (int)COUNT_OF(regions));
    size_t small_bytes = ARENA_BYTES / 2 / (REGIONS_PER_ARENA - 1);
    for (size_t index = 0; index < REGIONS_PER_ARENA; index++)
        regions[region_count++] =
            (struct region){start + index * small_bytes,
                            index == REGIONS_PER_ARENA - 1 ? ARENA_BYTES / 2 : small_bytes, false};
}

static struct region *find_free_region(size_t bytes)
{
    if (next_local_random(2) == 0)
        return NULL;
    for (int index = next_local_random(region_count); index < region_count; index++)
        if (!regions[index].in_use && regions[index].bytes >= bytes)
            return &regions[index];
    return NULL;
}

static void write_words(char *data, size_t bytes, uint32_t word, uint32_t step)
{
    for (; bytes >= sizeof word; bytes -= sizeof word, data += sizeof word, word += step)
        *(creek_unaligned_word *)data = word;
    for (; bytes > 0; bytes--, word >>= 8)
        *data++ = (char)word;
}

static void expect_words(const char *data, size_t bytes, uint32_t word, uint32_t step)
{
    size_t offset = 0;
    for (; offset + sizeof word <= bytes && *(const creek_unaligned_word *)(data + offset) == word;
         offset += sizeof word)
        word += step;
    for (; offset < bytes; offset++, word >>= 8)
        if (data[offset] != (char)word) {
            fprintf(stderr, "byte %zu of %zu at %p is 0x%02x, not 0x%02x\n", offset, bytes,
                    (const void *)data, (uint8_t)data[offset], (uint8_t)word);
            exit(1);
        }
}

void fill_buffer(char *data, size_t bytes, uint32_t key)
{
    write_words(data, bytes, hash_word(key), WORD_STEP);
}

void expect_filled(const char *data, size_t bytes, uint32_t key)
{
    expect_words(data, bytes, hash_word(key), WORD_STEP);
}

void expect_unwritten(const char *data, size_t bytes)
{
    expect_words(data, bytes, GUARD_PATTERN, 0);
}

struct buffer allocate_buffer(size_t bytes)
{
    struct buffer buffer = {.bytes = bytes, .region = find_free_region(bytes + MARGIN_BYTES)};
    if (buffer.region != NULL)
        buffer.region->in_use = true;
    buffer.block = buffer.region != NULL ? buffer.region->start : malloc(bytes + MARGIN_BYTES);
    CHECK(buffer.block != NULL);
    char *start = (char *)buffer.block + next_local_random(CREEK_LINE_BYTES);
    size_t guarded_bytes = bytes + 2 * GUARD_BYTES;
    /* Only a line that has been read can be dirty in the cache when the message comes. */
    if (next_local_random(2) == 0)
        for (size_t offset = 0; offset < guarded_bytes; offset += CREEK_LINE_BYTES)
            creek_prefetch(start + offset);
    write_words(start, guarded_bytes, GUARD_PATTERN, 0);
    buffer.data = start + GUARD_BYTES;
    return buffer;
}

void free_buffer(const struct buffer *buffer)
{
    expect_unwritten(buffer->data - GUARD_BYTES, GUARD_BYTES);
    expect_unwritten(buffer->data + buffer->bytes, GUARD_BYTES);
    if (buffer->region != NULL)
        buffer->region->in_use = false;
    else
        free(buffer->block);
}
