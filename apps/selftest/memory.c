/* What the runtime assumes about stores, caches and the write-combine buffer. The first UE writes
 * and the last one reads, in the last one's MPB or in shared DRAM. */
#include "selftest.h"

enum { AREA_LINES = 4, SECOND_LINE = LINE_WORDS, RETURN_VALUE = 2 * LINE_WORDS, POLLERS = 16 };

/* The same lines, by two addresses. */
struct area {
    volatile uint32_t *uncached, *combined;
};

static struct area open_area(uint32_t core_address)
{
    size_t bytes = AREA_LINES * LINE_BYTES;
    struct area area = {map_or_exit(core_address, bytes, CREEK_CHIP_UNCACHED),
                        map_or_exit(core_address, bytes, CREEK_CHIP_MPBT_WRITE_THROUGH)};
    creek_chip_drain(); /* what a failed test has left behind */
    reduce_results(true);
    for (int i = 0; i < AREA_LINES * LINE_WORDS && is_first_ue(); i++)
        area.uncached[i] = 0;
    reduce_results(true);
    creek_chip_invalidate();
    return area;
}

static struct area open_mpb_area(void)
{
    return open_area(CREEK_CHIP_MPB(get_last_core()));
}

static struct area open_dram_area(void)
{
    return open_area(CREEK_CHIP_SHARED_DRAM);
}

static void write_line(volatile uint32_t *line, uint32_t value)
{
    for (int i = 0; i < LINE_WORDS; i++)
        line[i] = value;
}

static bool wait_for_word(const volatile uint32_t *word, uint32_t value)
{
    for (uint64_t deadline = get_deadline(); poll_before(deadline);) {
        creek_chip_invalidate();
        if (*word == value)
            return true;
    }
    return false;
}

/* Returns 0 for a line that mixes two writes. Nothing may come between the loads. */
static uint32_t read_line(const volatile uint32_t *line)
{
    uint32_t value = line[0];
    for (int i = 1; i < LINE_WORDS; i++)
        if (line[i] != value)
            return 0;
    return value;
}

/* The cores count up in neighbouring bytes, then words, of one line. */
static bool check_stores(struct area area)
{
    volatile uint8_t *byte = (volatile uint8_t *)area.uncached + is_last_ue();
    volatile uint32_t *word = area.uncached + 2 + is_last_ue();
    for (int round = 0; round < ROUNDS && (is_first_ue() || is_last_ue()); round++) {
        (*byte)++;
        (*word)++;
    }
    reduce_results(true);
    const volatile uint32_t *line = area.uncached;
    return line[0] == (ROUNDS << 8 | ROUNDS) && line[1] == 0 && line[2] == ROUNDS &&
           line[3] == ROUNDS;
}

/* After each line the writer only reads, until the line has been seen. */
static bool check_drain(struct area area, bool writer_has_it_cached)
{
    bool holds = true;
    for (uint32_t round = 1; round <= ROUNDS && holds; round++) {
        if (is_first_ue()) {
            if (writer_has_it_cached)
                (void)area.combined[0];
            write_line(area.combined, round);
            holds = wait_for_word(&area.uncached[RETURN_VALUE], round);
        } else if (is_last_ue()) {
            holds = wait_for_word(&area.combined[LINE_WORDS - 1], round);
            area.uncached[RETURN_VALUE] = round;
        }
    }
    return holds;
}

/* The writer never waits, and the reader polls as often as it can. */
static bool check_line_atomicity(struct area area)
{
    enum { WRITES = 10 * ROUNDS };
    for (uint32_t value = 1; value <= WRITES && is_first_ue(); value++)
        write_line(area.combined, value);
    if (!is_last_ue() ||
        is_under_qemu()) /* QEMU has no lines, and may switch cores between any two stores */
        return true;
    bool holds = true;
    uint32_t last_value = 0;
    for (uint64_t deadline = get_deadline(); holds && last_value < WRITES;
         holds &= poll_before(deadline))
        for (int poll = 0; poll < ROUNDS; poll++) {
            creek_chip_invalidate();
            uint32_t value = read_line(area.combined);
            holds &= value >= last_value && (value != 0 || area.combined[0] == 0);
            last_value = value;
        }
    return holds;
}

/* A core that sees the second of two writes must see the first: a line then a word, and the
 * reverse. */
static bool check_write_order(struct area lines, struct area words)
{
    volatile uint32_t *word = &words.uncached[SECOND_LINE];
    volatile uint32_t *reply = &words.uncached[RETURN_VALUE];
    bool holds = true;
    for (uint32_t round = 1; round <= ROUNDS && holds; round++) {
        bool line_first = round % 2;
        if (is_first_ue()) {
            if (!line_first)
                *word = round;
            write_line(lines.combined, round);
            if (line_first)
                *word = round;
            holds = wait_for_word(reply, round);
        } else if (is_last_ue()) {
            holds = line_first
                        ? wait_for_word(word, round) && lines.uncached[LINE_WORDS - 1] == round
                        : wait_for_word(lines.combined, round) && *word == round;
            *reply = round;
        }
    }
    return holds;
}

static bool check_mpb_stores(void)
{
    return check_stores(open_mpb_area());
}

static bool check_dram_stores(void)
{
    return check_stores(open_dram_area());
}

static bool check_mpb_drain(void)
{
    return check_drain(open_mpb_area(), false);
}

static bool check_dram_drain(void)
{
    return check_drain(open_dram_area(), false);
}

static bool check_write_through(void)
{
    bool in_mpb = check_drain(open_mpb_area(), true);
    return check_drain(open_dram_area(), true) && in_mpb;
}

static bool check_mpb_atomicity(void)
{
    return check_line_atomicity(open_mpb_area());
}

static bool check_dram_atomicity(void)
{
    return check_line_atomicity(open_dram_area());
}

static bool check_order_in_one_mpb(void)
{
    struct area area = open_mpb_area();
    return check_write_order(area, area);
}

static bool check_order_across_targets(void)
{
    struct area lines = open_dram_area();
    return check_write_order(lines, open_mpb_area());
}

static bool check_partial_line(void)
{
    struct area area = open_mpb_area();
    if (is_first_ue()) {
        area.uncached[2] = 2;
        area.combined[1] = 1;
        creek_chip_drain();
    }
    reduce_results(true);
    return area.uncached[0] == 0 && area.uncached[1] == 1 && area.uncached[2] == 2;
}

/* Each side in turn changes every line of twice the size of L2, and the other reads them all. */
static bool check_l2_flush(void)
{
    enum { WORDS = 2 * 256 * 1024 / sizeof(uint32_t) };
    volatile uint32_t *words =
        map_or_exit(CREEK_CHIP_SHARED_DRAM, WORDS * sizeof *words, CREEK_CHIP_WRITE_BACK);
    bool holds = true;
    for (uint32_t round = 0; round < 3; round++) {
        if (round % 2 ? is_last_ue() : is_first_ue()) {
            for (uint32_t i = WORDS; i > 0; i -= LINE_WORDS) {
                holds &= words[i - 1] == i + round - 1 || round == 0;
                words[i - 1] = i + round;
            }
            creek_chip_flush();
        }
        reduce_results(true);
    }
    return holds;
}

static bool check_shared_pages(void)
{
    uint32_t end = CREEK_CHIP_SHARED_DRAM + creek_chip_shared_bytes();
    bool holds = true;
    for (uint32_t page = CREEK_CHIP_SHARED_DRAM; page < end && is_first_ue();
         page += CREEK_CHIP_SLOT_BYTES)
        *(volatile uint32_t *)page = page;
    reduce_results(true);
    for (uint32_t page = CREEK_CHIP_SHARED_DRAM; page < end; page += CREEK_CHIP_SLOT_BYTES)
        holds &= *(volatile uint32_t *)page == page;
    return holds;
}

static uint64_t time_line_writes(struct area area)
{
    uint64_t start = creek_chip_cycles();
    for (uint32_t round = 0; round < ROUNDS; round++)
        write_line(area.combined + SECOND_LINE, round);
    return creek_chip_cycles() - start;
}

/* Published barrier times grow smoothly up to 24 pollers, and a hundredfold by 40. */
static bool check_pollers(void)
{
    enum { TOLERATED_SLOWDOWN = 10 };
    struct area area = open_mpb_area();
    uint64_t uncontended_cycles = is_first_ue() ? time_line_writes(area) : 0;
    reduce_results(true);
    if (is_first_ue()) {
        uint64_t contended_cycles = time_line_writes(area);
        area.uncached[0] = 1;
        return contended_cycles < TOLERATED_SLOWDOWN * uncontended_cycles || is_under_qemu();
    }
    while (creek_chip_ue() <= POLLERS && area.uncached[0] == 0)
        creek_chip_relax();
    return true;
}

const struct assumption memory_assumptions[] = {
    {"mpb-store: uncached bytes and words leave their neighbours alone", check_mpb_stores},
    {"dram-store: uncached stores to DRAM leave their neighbours alone", check_dram_stores},
    {"mpb-drain: a full MPBT line leaves by itself", check_mpb_drain},
    {"dram-drain: a full MPBT line leaves for DRAM by itself", check_dram_drain},
    {"write-through: so it does when the writer has the line in L1", check_write_through},
    {"mpb-whole: a line is never seen half written", check_mpb_atomicity},
    {"dram-whole: a DRAM line is never seen half written", check_dram_atomicity},
    {"order: lines and uncached words arrive as they were written", check_order_in_one_mpb},
    {"order-across: so they do when one goes to DRAM and one to an MPB",
     check_order_across_targets},
    {"partial-line: another line pushes it out, and it changes only its bytes", check_partial_line},
    {"l2-flush: four misses in each set empty L2", check_l2_flush},
    {"shared-pages: each slot of shared DRAM is one page for all cores", check_shared_pages},
    {"pollers: 16 cores polling an MPB do not starve a writer", check_pollers},
    {NULL, NULL},
};
