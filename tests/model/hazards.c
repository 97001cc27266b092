/* Each case makes, or just avoids, one of the errors that -check detects, and checks that the
 * data behaves as on the chip. Core 1 writes and core 0 reads. */
#include "arch/interrupts.h"
#include "tests/model/chip.h"

enum { DATA_LINE, FLAG_LINE };

static bool is_writer(void)
{
    return creek_my_ue == 1;
}

static void stale_read(void)
{
    volatile uint32_t *data = get_mpb_line(0, DATA_LINE);
    CHECK(*data == 0);
    barrier();
    if (is_writer()) {
        creek_invalidate_mpb_lines();
        write_line(data, 7);
    }
    barrier();
    if (!is_writer()) {
        CHECK(*data == 0);
        CHECK(invalidate_and_read(data) == 7);
    }
}

static void stale_poll(void)
{
    if (is_writer()) {
        delay_cycles(100000);
        write_line(get_mpb_line(0, FLAG_LINE), 1);
        return;
    }
    uint32_t polls = 2000000;
    while (*get_mpb_line(0, FLAG_LINE) == 0 && --polls)
        continue;
    CHECK(polls == 0);
}

static void stale_dram(void)
{
    volatile uint32_t *data = map_page(CREEK_SHM_BASE, CREEK_PAGE_WRITE_BACK);
    uint32_t initial = *data;
    barrier();
    if (is_writer()) {
        *data = ~initial;
        creek_flush_caches();
    }
    barrier();
    if (!is_writer()) {
        __asm__ volatile("wbinvd" ::: "memory");
        CHECK(*data == initial);
        creek_flush_caches();
        CHECK(*data == ~initial);
    }
}

static volatile uint32_t *map_cached_shared_line(void)
{
    volatile uint32_t *line = map_page(CREEK_SHM_BASE, CREEK_PAGE_WRITE_BACK);
    if (is_writer())
        write_line(line, 1);
    barrier();
    return line;
}

static void store_and_signal(bool flushes)
{
    volatile uint32_t *data = map_cached_shared_line();
    if (is_writer()) {
        *data = *data + 1; /* unflushed store */
        if (flushes)
            creek_flush_caches();
    }
    barrier();
    if (!is_writer())
        CHECK_EQUAL(*data, flushes ? 2 : 1);
    barrier();
}

static void unflushed_store(void)
{
    store_and_signal(false);
}

static void flushed_store(void)
{
    store_and_signal(true);
}

/* The reader polls a flag that is still in the writer's cache, and the writer is about to flush. */
static void poll_during_flush(void)
{
    volatile uint32_t *flag = map_cached_shared_line();
    if (is_writer()) {
        *flag = *flag + 1;
        creek_flush_caches();
    }
    while (!is_writer() && *creek_locate_word(CREEK_SHM_BASE) != 2)
        continue;
}

/* Core 0 modifies word 0 of a line, core 1 then writes `word`, and core 0's write-back undoes that.
 */
static void overwrite_word(int word)
{
    volatile uint32_t *data = map_cached_shared_line();
    if (!is_writer())
        data[0] = data[0] + 1;
    barrier();
    if (is_writer())
        data[word] = 7;
    barrier();
    creek_flush_caches();
    CHECK(is_writer() || data[word] == (word == 0 ? 2 : 1));
}

static void false_sharing(void)
{
    overwrite_word(5);
}

static void late_write_back(void)
{
    overwrite_word(0);
}

static volatile bool is_interrupted;

static void record_interrupt(void)
{
    is_interrupted = true;
}

/* Core 1 writes a line that core 0 has cached, then interrupts it. That orders the write before
 * core 0's next read only if core 0 reads what its handler stored. */
static void read_after_interrupt(bool reads_handler_flag)
{
    volatile uint32_t *data = get_mpb_line(0, DATA_LINE);
    creek_set_core_handler(record_interrupt);
    barrier();
    if (is_writer()) {
        delay_cycles(3000);
        write_line(data, 7);
        creek_interrupt_core(0);
        return;
    }
    CHECK(*data == 0);
    delay_cycles(20000);
    CHECK(!reads_handler_flag || is_interrupted);
    CHECK(*data == 0);
    CHECK(is_interrupted);
}

static void unrelated_interrupt(void)
{
    read_after_interrupt(false);
}

static void stale_after_interrupt(void)
{
    read_after_interrupt(true);
}

/* A line that changes just after it was filled is no finding. */
static void benign_race(void)
{
    barrier();
    if (is_writer()) {
        delay_cycles(2000);
        write_line(get_mpb_line(0, DATA_LINE), 7);
        return;
    }
    CHECK(invalidate_and_read(get_mpb_line(0, DATA_LINE)) == 0);
    delay_cycles(100000);
    for (int i = 0; i < LINE_WORDS; i++)
        CHECK(get_mpb_line(0, DATA_LINE)[i] == 0);
    CHECK(invalidate_and_read(get_mpb_line(0, DATA_LINE)) == 7);
}

static void lost_store(void)
{
    volatile uint32_t *data = map_page(SCC_OWN_MPB, CREEK_PAGE_MPBT);
    if (!is_writer())
        return;
    CHECK(*data == 0);
    *data = 7;
    CHECK(*data == 7);
    CHECK(invalidate_and_read(data) == 0);
}

static void stranded_store(void)
{
    if (is_writer())
        *get_mpb_line(0, DATA_LINE) = 7;
    barrier();
    if (!is_writer())
        CHECK(invalidate_and_read(get_mpb_line(0, DATA_LINE)) == 0);
    barrier();
    drain_write_buffer();
    barrier();
    CHECK(invalidate_and_read(get_mpb_line(0, DATA_LINE)) == 7);
}

static void stranded_flag(void)
{
    if (is_writer()) {
        *get_mpb_line(0, FLAG_LINE) = 1;
        delay_cycles(1500000);
        drain_write_buffer();
    }
    while (!is_writer() && invalidate_and_read(get_mpb_line(0, FLAG_LINE)) == 0)
        continue;
}

static void uncached_alias(void)
{
    if (is_writer())
        get_uncached_mpb_line(0, FLAG_LINE)[3] = 7;
    while (get_uncached_mpb_line(0, FLAG_LINE)[3] != 7)
        continue;
    CHECK(invalidate_and_read(get_mpb_line(0, FLAG_LINE) + 3) == 7);
}

/* A complete line has left the buffer, whatever overtook its first words. */
static void line_in_flight(void)
{
    for (uint32_t round = 1; round < 200; round++) {
        if (is_writer()) {
            for (int i = 0; i < LINE_WORDS - 1; i++)
                get_mpb_line(0, DATA_LINE)[i] = round;
            *get_uncached_mpb_line(0, FLAG_LINE) = round;
            delay_cycles(round);
            get_mpb_line(0, DATA_LINE)[LINE_WORDS - 1] = round;
        } else {
            while (invalidate_and_read(get_mpb_line(0, FLAG_LINE)) != round)
                continue;
            while (invalidate_and_read(get_mpb_line(0, DATA_LINE) + LINE_WORDS - 1) != round)
                continue;
            CHECK(*get_mpb_line(0, DATA_LINE) == round);
        }
        barrier();
        creek_invalidate_mpb_lines();
    }
}

/* Every core but the first polls one line. */
static void poll_one_tile(void)
{
    barrier();
    if (creek_my_ue == 0) {
        delay_cycles(20000);
        write_line(get_mpb_line(0, FLAG_LINE), 1);
    }
    while (creek_my_ue != 0 && invalidate_and_read(get_mpb_line(0, FLAG_LINE)) == 0)
        continue;
}

static void change_power(bool waits)
{
    if (!is_writer())
        return;
    creek_request_voltage(0, 800);
    creek_wait_for_voltage(0, 800);
    creek_request_voltage(0, 1100);
    if (waits)
        creek_wait_for_voltage(0, 1100);
    creek_set_tile_divider(0, 2);
    CHECK(creek_get_tile_divider(0) == 2);
}

static void overclock(void)
{
    change_power(false);
}

static void safe_speed_up(void)
{
    change_power(true);
}

static void undefined_register(void)
{
    if (is_writer())
        (void)*creek_locate_word(CREEK_FPGA_WINDOW + 0xE800);
    barrier();
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"stale_read", stale_read},
        {"poll_one_tile", poll_one_tile},
        {"unflushed_store", unflushed_store},
        {"flushed_store", flushed_store},
        {"poll_during_flush", poll_during_flush},
        {"false_sharing", false_sharing},
        {"late_write_back", late_write_back},
        {"unrelated_interrupt", unrelated_interrupt},
        {"stale_after_interrupt", stale_after_interrupt},
        {"stale_poll", stale_poll},
        {"stale_dram", stale_dram},
        {"benign_race", benign_race},
        {"lost_store", lost_store},
        {"stranded_store", stranded_store},
        {"stranded_flag", stranded_flag},
        {"uncached_alias", uncached_alias},
        {"line_in_flight", line_in_flight},
        {"overclock", overclock},
        {"safe_speed_up", safe_speed_up},
        {"undefined_register", undefined_register},
    };
    run_case(cases, COUNT_OF(cases), argc, argv);
    puts("as on the chip");
    return 0;
}
