/* Repeats published measurements of the chip, prints the model's figure beside each, and fails if
 * one is out of tolerance. docs/model.md names the sources. */
#include "tests/model/chip.h"

#include <math.h>

enum { REPEATS = 256 };

static int miss_count;

static void compare_with_silicon(const char *label, int parameter, double model, double silicon,
                                 int tolerance)
{
    double error = 100 * (model - silicon) / silicon;
    bool within = fabs(error) <= tolerance;
    miss_count += !within;
    printf("%-28s %2d  model %8.1f  silicon %6.0f  %+5.1f%%%s\n", label, parameter, model, silicon,
           error, within ? "" : "  MISS");
}

enum access { READ_LINE, READ_WORD, WRITE_LINE };

static __attribute__((noinline)) uint32_t time_accesses(enum access access, volatile uint32_t *line)
{
    creek_invalidate_mpb_lines();
    uint32_t start = (uint32_t)creek_read_cycle_counter();
    for (int i = 0; access == READ_LINE && i < REPEATS; i++)
        invalidate_and_read(line);
    for (int i = 0; access == READ_WORD && i < REPEATS; i++)
        (void)*line;
    for (int i = 0; access == WRITE_LINE && i < REPEATS; i++)
        write_line(line, 1);
    return (uint32_t)creek_read_cycle_counter() - start;
}

/* Back to back, once code and TLB are warm. */
static double measure_cycles(enum access access, volatile uint32_t *line)
{
    time_accesses(access, line);
    return (double)time_accesses(access, line) / REPEATS;
}

static void measure_latencies(void)
{
    static const int read[] = {63, 69, 72, 78, 84, 90, 96, 102};
    static const double write[] = {84, 89, 89.5, 95, 101, 107.5, 113, 119};
    static const int core_at[] = {2, 4, 6, 8, 10, 22, 34, 46};
    for (int hops = 1; hops <= 8; hops++) {
        volatile uint32_t *line = get_mpb_line(core_at[hops - 1], 0);
        compare_with_silicon("MPB read, hops", hops, measure_cycles(READ_LINE, line),
                             read[hops - 1], 5);
        compare_with_silicon("MPB write, hops", hops, measure_cycles(WRITE_LINE, line),
                             write[hops - 1], 5);
    }

    static const struct {
        uint32_t controller;
        int hops, read, uncached_write, combined_write;
    } dram[] = {
        {0, 0, 97, 779, 122}, {2, 2, 105, 843, 134}, {1, 5, 121, 972, 146}, {3, 7, 134, 1069, 158}};
    for (size_t index = 0; index < COUNT_OF(dram); index++) {
        uint32_t page = CREEK_SHM_BASE + dram[index].controller * CREEK_SLOT_BYTES;
        volatile uint32_t *uncached = map_page(page, CREEK_PAGE_UNCACHED);
        volatile uint32_t *combined = map_page(page, CREEK_PAGE_MPBT);
        compare_with_silicon("DRAM read, hops", dram[index].hops,
                             measure_cycles(READ_WORD, uncached), dram[index].read, 5);
        compare_with_silicon("DRAM uncached write, hops", dram[index].hops,
                             measure_cycles(WRITE_LINE, uncached), dram[index].uncached_write, 5);
        compare_with_silicon("DRAM MPBT write, hops", dram[index].hops,
                             measure_cycles(WRITE_LINE, combined), dram[index].combined_write, 5);
    }
}

/* STREAM's triad. Each element is used once, so the arrays need not outgrow the caches. */
static void measure_stream(void)
{
    enum { ELEMENTS = 8192 };
    static volatile double a[ELEMENTS], b[ELEMENTS], c[ELEMENTS];
    creek_flush_caches();
    barrier();
    uint64_t start = creek_read_timestamp();
    for (int i = 0; i < ELEMENTS; i++)
        a[i] = b[i] + 3.0 * c[i];
    barrier();
    double seconds = (double)(creek_read_timestamp() - start) / CREEK_TIMESTAMP_HZ;
    int count = (int)creek_boot.ue_count;
    if (creek_my_ue == 0)
        compare_with_silicon("STREAM triad, MB/s, cores", count,
                             count * 3.0 * sizeof a / seconds / 1e6, count == 1 ? 120 : 5250, 20);
}

/* The barriers were measured under Linux, which maps the MPBs side by side. That matters: they
 * outgrow their half of the TLB beyond 32 cores. */
static void map_mpbs_as_linux_does(void)
{
    for (uint32_t core = 0; core < CREEK_MAX_CORES; core++)
        creek_map(CREEK_PROGRAM_WINDOW + core * CREEK_MPB_BYTES,
                  CREEK_MPB_BASE + core / 2 * CREEK_SLOT_BYTES + core % 2 * CREEK_MPB_BYTES,
                  CREEK_MPB_BYTES, CREEK_PAGE_MPBT);
}

static volatile uint32_t *flag_line(int core, int line)
{
    return creek_locate_word(CREEK_PROGRAM_WINDOW +
                             (uint32_t)(core * CREEK_MPB_BYTES + line * CREEK_LINE_BYTES));
}

/* The barriers' code is not published. Here a flag fills a line, which drains the write-combine
 * buffer. */
static __attribute__((noinline)) void set_flag(int core, int line, uint32_t value)
{
    creek_invalidate_mpb_lines();
    write_line(flag_line(core, line), value);
}

static __attribute__((noinline)) uint32_t get_flag(int core, int line)
{
    return invalidate_and_read(flag_line(core, line));
}

/* RCCE 1.0 moves a flag's line with memcpy, and its published ping-pong fits a byte-wise one. */
static __attribute__((noinline)) void copy_line(volatile void *to, const volatile void *from)
{
    size_t bytes = CREEK_LINE_BYTES;
    creek_invalidate_mpb_lines();
    __asm__ volatile("cld; rep movsb" : "+D"(to), "+S"(from), "+c"(bytes)::"memory");
}

static void wait_for_flag(int core, int line, uint32_t value)
{
    while (get_flag(core, line) != value)
        continue;
}

enum { ARRIVED_LINE = 20, RELEASED_LINE, COUNT_LINE, SENSE_LINE };

static void dissemination_barrier(int count, uint32_t epoch)
{
    int line = (int)(epoch % 2) * 8;
    for (int distance = 1; distance < count; distance *= 2, line++) {
        set_flag((creek_my_core + distance) % count, line, epoch);
        wait_for_flag(creek_my_core, line, epoch);
    }
}

/* RCCE_barrier: the root sweeps all flags until they are set, then releases each in turn. */
static void linear_barrier(int count, uint32_t epoch)
{
    uint32_t flag[LINE_WORDS] = {0};
    copy_line(flag, flag_line(creek_my_core, ARRIVED_LINE));
    flag[0] = epoch;
    copy_line(flag_line(creek_my_core, ARRIVED_LINE), flag);
    if (creek_my_core != 0) {
        wait_for_flag(creek_my_core, RELEASED_LINE, epoch);
        return;
    }
    for (int arrived = 0; arrived < count;) {
        arrived = 1;
        for (int core = 1; core < count; core++) {
            copy_line(flag, flag_line(core, ARRIVED_LINE));
            arrived += flag[0] == epoch;
        }
    }
    for (int core = 1; core < count; core++)
        copy_line(flag_line(core, RELEASED_LINE), flag);
}

/* A counter under a lock and a flag that all cores poll, all on core 0's tile. */
static void central_barrier(int count, uint32_t epoch)
{
    while (!creek_try_lock(0))
        continue;
    uint32_t arrived = get_flag(0, COUNT_LINE) + 1;
    set_flag(0, COUNT_LINE, arrived == (uint32_t)count ? 0 : arrived);
    creek_release_lock(0);
    if (arrived == (uint32_t)count)
        set_flag(0, SENSE_LINE, epoch);
    else
        wait_for_flag(0, SENSE_LINE, epoch);
}

static void time_barrier(const char *name, void (*run_barrier)(int, uint32_t), const int *silicon,
                         int max_cores, int tolerance)
{
    enum { WARM_UP = 3, EPOCHS = 12 };
    static uint32_t epoch;
    for (int count = 4; count <= max_cores; count += 4, epoch += WARM_UP + EPOCHS) {
        uint64_t start = 0;
        for (uint32_t i = 0; creek_my_core < count && i < WARM_UP + EPOCHS; i++) {
            start = i == WARM_UP ? creek_read_cycle_counter() : start;
            run_barrier(count, epoch + i + 1);
        }
        if (creek_my_core == 0)
            compare_with_silicon(name, count, (double)(creek_read_cycle_counter() - start) / EPOCHS,
                                 *silicon++, tolerance);
        barrier();
    }
}

static const int central[] = {1070,  2079,  3278,   4458,   6790,   10884,
                              17749, 94858, 259893, 465630, 753843, 1003575};

static void measure_barriers(void)
{
    static const int dissemination[] = {529,  763,  985,  1014, 1192, 1218,
                                        1217, 1235, 1462, 1476, 1498, 1537};
    static const int linear[] = {1186, 2379,  3649,  5004,  5986,  7534,
                                 8792, 10100, 13244, 15395, 17186, 18957};
    map_mpbs_as_linux_does();
    barrier();
    time_barrier("dissemination barrier, cores", dissemination_barrier, dissemination, 48, 20);
    time_barrier("linear barrier, cores", linear_barrier, linear, 48, 20);
    time_barrier("central barrier, cores", central_barrier, central, 24, 30);
}

/* For docs/model.md, and no test: beyond 24 cores the model does not follow silicon. */
static void measure_contention(void)
{
    map_mpbs_as_linux_does();
    barrier();
    time_barrier("central barrier, cores", central_barrier, central, 48, 30);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {{"latencies", measure_latencies},
                                             {"stream", measure_stream},
                                             {"barriers", measure_barriers},
                                             {"contention", measure_contention}};
    run_case(cases, COUNT_OF(cases), argc, argv);
    return miss_count != 0;
}
