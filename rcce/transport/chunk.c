/* The copy loops of streams. A read of the mesh overlaps nothing, so each instruction of a reading
 * loop adds to the time per line, unless a write-back is under way. */
#include "rcce/transport/chunk.h"

#define L1_WAY_BYTES 4096u
#define CLEARANCE    ((CREEK_LARGE_CHUNK_LINES + 2) * CREEK_LINE_BYTES)

/* A far writer and reader take equally long if half of each small chunk is remote, or three in five
 * large ones. The last chunks are remote, so that the reader catches up. */
static inline uint32_t choose_mark(uint32_t lines, uint32_t later_chunks)
{
    if (later_chunks < 3 - (lines != CREEK_SMALL_CHUNK_LINES))
        return CREEK_MARK_REMOTE;
    if (lines == CREEK_SMALL_CHUNK_LINES)
        return CREEK_MARK_HALF_REMOTE;
    return later_chunks % 5 % 2 == 0 ? CREEK_MARK_REMOTE : 0;
}

CREEK_IN_REGISTERS void creek_put_chunks(const struct creek_chunks *chunks, uint32_t count,
                                         uint32_t remaining, ptrdiff_t remote_offset)
{
    const char *data = chunks->data;
    struct creek_line *line = chunks->chunk;
    uint32_t lines = chunks->lines;
    for (uint32_t flag = chunks->flag, end = flag + count; flag != end;) {
        uint32_t mark = remote_offset != 0 ? choose_mark(lines, --remaining) : 0;
        struct creek_line *target = mark != 0 ? line + remote_offset : line;
        const struct creek_line *last = line + lines - 1;
        const struct creek_line *local_start = mark == CREEK_MARK_HALF_REMOTE ? line + 2 : last;
        do {
            creek_put_full_line(target++, data, data + CREEK_LINE_BYTES + CREEK_LINE_PAYLOAD);
            data += CREEK_LINE_BYTES;
            if (++line == local_start)
                target = line;
        } while (line != last);
        mark += flag++;
        const char *next = data + CREEK_LINE_PAYLOAD + (flag != end ? CREEK_LINE_BYTES - 1 : 0);
        creek_put_flagged_line(line++, data, mark, next);
        data += CREEK_LINE_PAYLOAD;
    }
}

/* Stores the mark of `chunk`, or returns false if `flag` has not come after `poll_count` polls. */
static inline bool find_mark(uint32_t *mark, struct creek_line *chunk, uint32_t lines,
                             uint32_t flag, uint32_t poll_count)
{
    for (uint32_t attempt = 1;; attempt++) {
        *mark = creek_invalidate_and_read(creek_locate_chunk_flag(chunk, lines)) - flag;
        if (__builtin_expect(*mark == 0, 1) || *mark % CREEK_MARK_HALF_REMOTE == 0)
            return true;
        if (attempt == poll_count)
            return false;
    }
}

/* Into two registers, so that the loads issue together. */
static inline void prefetch_two_lines(const char *first)
{
    uint32_t value = *(const volatile creek_unaligned_word *)first;
    creek_prefetch_word(first + CREEK_LINE_BYTES);
    CREEK_FORCE_EVALUATE(value);
}

/* Each chunk is expected to lie like the one before. The loads and stores come in pairs, each
 * of which issues in one cycle. */
CREEK_IN_REGISTERS uint32_t creek_get_small_chunks(const struct creek_chunks *chunks,
                                                   uint32_t count, uint32_t poll_count,
                                                   ptrdiff_t remote_offset)
{
    char *data = chunks->data;
    struct creek_line *chunk = chunks->chunk;
    const struct creek_line *body = chunk;
    const struct creek_line *third = chunk;
    uint32_t flag = chunks->flag;
    for (const struct creek_line *end = chunk + count * CREEK_SMALL_CHUNK_LINES; chunk != end;) {
        uint32_t found =
            creek_invalidate_and_read(creek_locate_chunk_flag(chunk, CREEK_SMALL_CHUNK_LINES));
        creek_prefetch_word(data + CREEK_LINE_PAYLOAD);
        if (__builtin_expect(found != flag, 0)) {
            uint32_t done = (uint32_t)(chunk - chunks->chunk) / CREEK_SMALL_CHUNK_LINES;
            flag = chunks->flag + done;
            uint32_t mark = found - flag;
            if (mark % CREEK_MARK_HALF_REMOTE != 0 &&
                !find_mark(&mark, chunk, CREEK_SMALL_CHUNK_LINES, flag, poll_count))
                return done;
            flag += mark;
            body = mark != 0 ? chunk + remote_offset : chunk;
            third = mark == CREEK_MARK_REMOTE ? body : chunk;
        }
        prefetch_two_lines(data + CREEK_LINE_BYTES + CREEK_LINE_PAYLOAD);
        creek_move_line((creek_unaligned_word *)data, body[0].word);
        creek_move_line((creek_unaligned_word *)data + 8, body[1].word);
        creek_move_line((creek_unaligned_word *)data + 16, third[2].word);
        creek_get_seven(data + 3 * CREEK_LINE_BYTES, chunk[3].word);
        data += creek_get_chunk_bytes(CREEK_SMALL_CHUNK_LINES);
        flag++;
        body += CREEK_SMALL_CHUNK_LINES;
        third += CREEK_SMALL_CHUNK_LINES;
        chunk += CREEK_SMALL_CHUNK_LINES;
    }
    return count;
}

/* The first two loads issue together. The second, from the mesh, may evict a dirty line, whose
 * write-back then hides all the rest. */
static inline void get_line_and_prefetch(char *to, const volatile creek_unaligned_word *from,
                                         const char *upcoming)
{
    volatile creek_unaligned_word *words = (creek_unaligned_word *)to;
    uint32_t fetched = *(const volatile creek_unaligned_word *)upcoming;
    uint32_t first = from[0];
    CREEK_FORCE_EVALUATE(fetched);
    creek_prefetch_word(to + CREEK_LINE_PAYLOAD);
    words[0] = first;
    creek_move_seven(words + 1, from + 1);
}

/* The destination is fetched well ahead, for two reasons. A sender starts slowly if it has dirty
 * lines to write back, and the reader so uses that time and ends sooner. And clear of the L1 sets
 * that the chunk is using, a fetch finds the way that a line of the ring has vacated, and evicts
 * nothing. */
CREEK_IN_REGISTERS uint32_t creek_get_large_chunks(const struct creek_chunks *chunks,
                                                   uint32_t count, uint32_t poll_count,
                                                   ptrdiff_t remote_offset, size_t later_bytes)
{
    char *data = chunks->data;
    struct creek_line *chunk = chunks->chunk;
    uint32_t flag = chunks->flag;
    bool is_close = ((uintptr_t)data - (uintptr_t)chunk + CLEARANCE) % L1_WAY_BYTES < 2 * CLEARANCE;
    size_t ahead = is_close ? L1_WAY_BYTES - 2 * CLEARANCE : L1_WAY_BYTES;
    ahead = ahead < later_bytes ? ahead : later_bytes;
    for (uint32_t end = flag + count; flag != end;) {
        creek_prefetch_word(data + ahead - sizeof(uint32_t));
        uint32_t mark;
        if (!find_mark(&mark, chunk, CREEK_LARGE_CHUNK_LINES, flag, poll_count))
            break;
        const struct creek_line *body = mark != 0 ? chunk + remote_offset : chunk;
        /* The flag's line goes first, since its read may evict a dirty line. */
        char *tail = data + (CREEK_LARGE_CHUNK_LINES - 1) * CREEK_LINE_BYTES;
        creek_prefetch_word(tail);
        creek_get_seven(tail, chunk[CREEK_LARGE_CHUNK_LINES - 1].word);
        chunk += CREEK_LARGE_CHUNK_LINES;
        flag++;
        for (; data != tail; body++, data += CREEK_LINE_BYTES)
            get_line_and_prefetch(data, body->word, data + ahead + CREEK_LINE_PAYLOAD);
        data += CREEK_LINE_PAYLOAD;
    }
    return flag - chunks->flag;
}

CREEK_IN_REGISTERS uint32_t creek_get_chunks_uncached(const struct creek_chunks *chunks,
                                                      uint32_t count, uint32_t poll_count,
                                                      ptrdiff_t remote_offset)
{
    char *data = chunks->data;
    struct creek_line *chunk = chunks->chunk;
    uint32_t flag = chunks->flag;
    uint32_t lines = chunks->lines;
    for (uint32_t end = flag + count; flag != end; flag++, chunk += lines) {
        uint32_t mark;
        if (!find_mark(&mark, chunk, lines, flag, poll_count))
            break;
        const struct creek_line *from = mark != 0 ? chunk + remote_offset : chunk;
        const struct creek_line *local_start = mark == CREEK_MARK_HALF_REMOTE ? from + 2 : NULL;
        for (uint32_t remaining = lines - 1; remaining != 0;
             remaining--, data += CREEK_LINE_BYTES) {
            creek_move_line((creek_unaligned_word *)data, from->word);
            if (++from == local_start)
                from = chunk + 2;
        }
        creek_move_seven((creek_unaligned_word *)data, chunk[lines - 1].word);
        data += CREEK_LINE_PAYLOAD;
    }
    return flag - chunks->flag;
}
