/* memcpy, memmove and memset for caches that do not allocate on a write (see arch/scc/mpb.h).
 *
 *   private memory   read each line of the destination first, so that the stores hit
 *   beyond L2        write whole lines through the write-combine buffer, and avoid those reads
 *   shared DRAM      every access crosses the mesh, so make each 8 bytes wide
 *   MPBs             only the stores asked for: a read would leave a line that goes stale */
#include "arch/address_space.h"
#include "arch/p54c/strings.h"
#include "arch/p54c/x87.h"
#include "arch/scc/mpb.h"

#include <string.h>

enum {
    SHORT_BYTES = 32,       /* up to here, a loop is faster than a string instruction's set-up */
    CHUNK_BYTES = 2048,     /* read ahead of the stores; small enough to stay in L1 */
    STREAM_BYTES = 0x80000, /* from here on, streaming amortises the flush that it needs */
    WIDE_BYTES = 8,
};

/* Copying and filling differ only in their source, and share their code at no cost: each function
 * that takes one of these is inlined, with `advances` a constant. */
struct source {
    const char *bytes;
    bool advances; /* otherwise the same WIDE_BYTES repeat */
};
#define INLINED static inline __attribute__((always_inline))

INLINED bool is_private(const void *address)
{
    return (uintptr_t)address < CREEK_SHM_BASE;
}

INLINED bool is_shared_dram(const void *address)
{
    return (uintptr_t)address - CREEK_SHM_BASE < CREEK_MPB_BASE - CREEK_SHM_BASE;
}

INLINED size_t get_bytes_to_boundary(const void *address, size_t alignment)
{
    return -(uintptr_t)address % alignment;
}

INLINED size_t get_chunk_bytes(size_t bytes)
{
    return bytes < CHUNK_BYTES ? bytes : CHUNK_BYTES;
}

INLINED struct source advance_source(struct source from, size_t bytes)
{
    return (struct source){from.bytes + (from.advances ? bytes : 0), from.advances};
}

INLINED void prepare_for_stores(const char *to, size_t bytes)
{
    if (is_private(to) && bytes != 0)
        creek_prefetch_range(to, bytes);
}

INLINED void store_short(char *to, struct source from, size_t bytes)
{
    for (; bytes >= 4; bytes -= 4, to += 4, from = advance_source(from, 4))
        *(creek_unaligned_word *)to = *(const creek_unaligned_word *)from.bytes;
    for (; bytes != 0; bytes--, to++, from = advance_source(from, 1))
        *to = *from.bytes;
}

INLINED void store_words(char *to, struct source from, size_t bytes)
{
    if (from.advances)
        creek_move_words(to, from.bytes, bytes / 4);
    else
        creek_fill_words(to, *(const creek_unaligned_word *)from.bytes, bytes / 4);
    store_short(to + bytes / 4 * 4, advance_source(from, bytes / 4 * 4), bytes % 4);
}

INLINED void store_wide(char *to, struct source from, size_t bytes)
{
    uint16_t control_word = creek_x87_select_extended_precision();
    for (; bytes >= WIDE_BYTES; bytes -= WIDE_BYTES) {
        creek_move_eight_bytes(to, from.bytes);
        to += WIDE_BYTES;
        from = advance_source(from, WIDE_BYTES);
    }
    creek_x87_write_control_word(control_word);
    store_short(to, from, bytes);
}

INLINED void store_in_chunks(char *to, struct source from, size_t bytes)
{
    bool wide = is_shared_dram(to) || is_shared_dram(from.bytes);
    /* The first chunk ends where the rest are aligned, on the side where that matters more. */
    size_t chunk = get_bytes_to_boundary(wide && is_private(to) ? from.bytes : to, WIDE_BYTES);
    for (chunk = chunk < bytes ? chunk : bytes; bytes != 0; chunk = get_chunk_bytes(bytes)) {
        prepare_for_stores(to, chunk);
        if (wide)
            store_wide(to, from, chunk);
        else
            store_words(to, from, chunk);
        to += chunk;
        from = advance_source(from, chunk);
        bytes -= chunk;
    }
}

/* Returns how many bytes it has stored: none, or all but a last partial line. */
INLINED size_t stream_lines(char *to, struct source from, size_t bytes)
{
    size_t head = get_bytes_to_boundary(to, CREEK_LINE_BYTES);
    size_t body = (bytes - head) / CREEK_LINE_BYTES * CREEK_LINE_BYTES;
    char *alias = creek_map_streaming_alias(to + head, body);
    if (!alias)
        return 0;
    store_short(to, from, head);
    creek_flush_caches();
    store_words(alias, advance_source(from, head), body);
    creek_drain_combined_stores(); /* a handler's MPBT store may have split the last line */
    return head + body;
}

__attribute__((noinline)) static void copy_in_chunks(char *to, const char *from, size_t bytes)
{
    store_in_chunks(to, (struct source){from, true}, bytes);
}

INLINED void store_long(char *to, struct source from, size_t bytes)
{
    bool all_private = is_private(to) && is_private(from.bytes);
    if (all_private && bytes <= CHUNK_BYTES && (uintptr_t)to % 4 == 0) {
        prepare_for_stores(to, bytes);
        store_words(to, from, bytes);
        return;
    }
    size_t done = all_private && bytes >= STREAM_BYTES ? stream_lines(to, from, bytes) : 0;
    if (from.advances)
        copy_in_chunks(to + done, from.bytes + done, bytes - done);
    else
        store_in_chunks(to + done, from, bytes - done);
}

/* Out of line, so that short calls save fewer registers. */
__attribute__((noinline)) static void *copy_long(void *to, const void *from, size_t bytes)
{
    store_long(to, (struct source){from, true}, bytes);
    return to;
}

__attribute__((noinline)) static void *fill_long(void *to, uint32_t word, size_t bytes)
{
    alignas(WIDE_BYTES) const uint32_t pattern[] = {word, word};
    store_long(to, (struct source){(const char *)pattern, false}, bytes);
    return to;
}

INLINED void *prepare_and_store_short(char *to, struct source from, size_t bytes)
{
    if (bytes != 0 && is_private(to)) {
        creek_prefetch(to);
        creek_prefetch(to + bytes - 1);
    }
    store_short(to, from, bytes);
    return to;
}

void *memcpy(void *restrict to, const void *restrict from, size_t bytes)
{
    if (bytes > SHORT_BYTES)
        return copy_long(to, from, bytes);
    return prepare_and_store_short(to, (struct source){from, true}, bytes);
}

void *memset(void *to, int value, size_t bytes)
{
    uint32_t word = (uint8_t)value;
    word |= word << 8;
    word |= word << 16;
    if (bytes > SHORT_BYTES)
        return fill_long(to, word, bytes);
    return prepare_and_store_short(to, (struct source){(const char *)&word, false}, bytes);
}

/* The pointers are the ends of the blocks. */
INLINED void copy_chunk_downwards(char *to, const char *from, size_t bytes)
{
    for (; bytes != 0 && (uintptr_t)to % 4 != 0; bytes--)
        *--to = *--from;
    creek_move_words_downwards(to - 4, from - 4, bytes / 4);
    to -= bytes / 4 * 4;
    from -= bytes / 4 * 4;
    for (bytes %= 4; bytes != 0; bytes--)
        *--to = *--from;
}

static void copy_downwards(char *to, const char *from, size_t bytes)
{
    for (size_t chunk; bytes != 0; bytes -= chunk) {
        chunk = get_chunk_bytes(bytes);
        prepare_for_stores(to + bytes - chunk, chunk);
        copy_chunk_downwards(to + bytes, from + bytes, chunk);
    }
}

void *memmove(void *to, const void *from, size_t bytes)
{
    if ((uintptr_t)to - (uintptr_t)from < bytes)
        copy_downwards(to, from, bytes);
    else if ((uintptr_t)from - (uintptr_t)to < bytes) /* streaming would leave the overlap stale */
        copy_in_chunks(to, from, bytes);
    else
        memcpy(to, from, bytes);
    return to;
}
