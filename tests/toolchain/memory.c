/* memcpy, memmove and memset on every path: short, chunked, streamed, and to shared DRAM. */
#include "abi/memory_map.h"
#include "arch/p54c/x87.h"
#include "tests/check.h"

#include <string.h>

enum { MARGIN = 40, STREAMED_BYTES = 0x80000 + 21, AREA_BYTES = 2 * STREAMED_BYTES + 0x1000 };

static uint8_t area[AREA_BYTES];

static uint8_t get_pattern_byte(size_t index, size_t salt)
{
    return (uint8_t)(index + (index >> 8) + salt);
}

/* Reads first, so that the caches hold modified lines, which streaming without a flush would leave
 * stale.
 */
static void write_pattern(volatile uint8_t *bytes, size_t count, size_t salt)
{
    for (size_t i = 0; i < count; i++)
        if (bytes[i] != get_pattern_byte(i, salt))
            bytes[i] = get_pattern_byte(i, salt);
}

/* From the end, where lines that were written last may still be cached. */
static void check_pattern(const uint8_t *bytes, size_t start, size_t count, size_t salt)
{
    while (count-- != 0)
        CHECK(bytes[count] == get_pattern_byte(start + count, salt));
}

static void check_copy_and_fill(uint8_t *block, uint8_t *from, size_t bytes)
{
    static size_t salt;
    uint8_t *to = block + MARGIN;
    salt += 3;
    write_pattern(from, bytes, salt + 1);
    write_pattern(block, bytes + 2 * MARGIN, salt);
    CHECK(memcpy(to, from, bytes) == to);
    check_pattern(to, 0, bytes, salt + 1);
    CHECK(memset(to, -3, bytes) == to);
    for (size_t i = 0; i < bytes; i++)
        CHECK(to[i] == 0xFD);
    check_pattern(block, 0, MARGIN, salt);
    check_pattern(to + bytes, MARGIN + bytes, MARGIN, salt);
}

static void check_move(size_t to, size_t from, size_t bytes)
{
    size_t span = (to > from ? to : from) + bytes + MARGIN;
    write_pattern(area, span, 0);
    CHECK(memmove(area + to, area + from, bytes) == area + to);
    check_pattern(area + to, from, bytes, 0);
    check_pattern(area, 0, to, 0);
    check_pattern(area + to + bytes, to + bytes, span - to - bytes, 0);
}

int main(void)
{
    static const size_t sizes[] = {0, 1, 3, 4, 7, 31, 32, 33, 39, 64, 255, 2048, 2049, 4101};
    uint8_t *shared = (uint8_t *)CREEK_SHM_BASE, *second = area + AREA_BYTES / 2;
    /* 24-bit precision, rounding toward zero, and no exception masked. */
    creek_x87_write_control_word(0xC40);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (size_t offset = 0; offset < 8; offset++) {
            size_t other = (offset * 3 + i) % 8;
            check_copy_and_fill(area + offset, second + other, sizes[i]);
            check_copy_and_fill(shared + offset, second + other, sizes[i]);
            check_copy_and_fill(area + offset, shared + other, sizes[i]);
            check_move(MARGIN + offset, MARGIN + other, sizes[i]);
            check_move(MARGIN + offset, other, sizes[i]);
            check_move(offset, MARGIN + other, sizes[i]);
        }
    }
    check_copy_and_fill(area + 5, second + 2, STREAMED_BYTES);
    check_move(0, 0x1001, STREAMED_BYTES);
    return 0;
}
