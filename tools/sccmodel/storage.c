#include "tools/sccmodel/storage.h"

#include "tools/sccmodel/board.h"
#include "tools/sccmodel/scheduler.h"

#include <glib.h>
#include <string.h>

enum { SLOT_LINES = (1 << SLOT_BITS) / LINE_BYTES, LINE_WORDS = LINE_BYTES / 8 };

/* Words are kept XORed with their random fill, so that untouched memory costs the host nothing. */
struct slot {
    uint64_t words[SLOT_LINES][LINE_WORDS];
    struct line_history histories[SLOT_LINES];
};

static struct slot *slots[STORAGE_UNITS << (UNIT_SHIFT - SLOT_BITS)];

static struct slot *get_slot(uint64_t location)
{
    struct slot **slot = &slots[location >> SLOT_BITS];
    if (!*slot)
        *slot = g_new0(struct slot, 1);
    return *slot;
}

static size_t get_line_index(uint64_t location)
{
    return location / LINE_BYTES % SLOT_LINES;
}

static void xor_random_fill(uint64_t location, void *to, const void *from)
{
    uint64_t words[LINE_WORDS];
    uint64_t fill = board_get_random(location / LINE_BYTES);
    memcpy(words, from, LINE_BYTES);
    for (unsigned i = 0; i < LINE_WORDS; i++) {
        words[i] ^= fill;
        fill = fill << 13 | fill >> 51;
    }
    memcpy(to, words, LINE_BYTES);
}

void storage_read(uint64_t location, uint8_t data[LINE_BYTES])
{
    xor_random_fill(location, data, get_slot(location)->words[get_line_index(location)]);
}

void storage_write(uint64_t location, const uint8_t data[LINE_BYTES], uint32_t mask)
{
    uint64_t *words = get_slot(location)->words[get_line_index(location)];
    uint8_t line[LINE_BYTES];
    if (mask != UINT32_MAX) {
        xor_random_fill(location, line, words);
        copy_masked(line, data, mask);
        data = line;
    }
    xor_random_fill(location, words, data);
}

void storage_prefetch(uint64_t location)
{
    __builtin_prefetch(get_slot(location)->words[get_line_index(location)]);
}

struct line_history *storage_find_history(uint64_t location)
{
    return board.check ? &get_slot(location)->histories[get_line_index(location)] : NULL;
}

uint64_t storage_next_sequence(void)
{
    return board.check ? make_event_key(scheduler_get_time(), scheduler_get_current()) : 0;
}
