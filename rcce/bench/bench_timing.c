/* The cores coordinate through a page of uncached shared DRAM, so that the library under test
 * provides only the barriers. To start a sample together:
 *
 *  1. In rank order, each active core waits for `turn`, reads its cycle counter and the chip's
 *     common clock, and advances `turn`. Taking turns keeps them from queueing at the clock.
 *  2. The last core sets `start`, START_DELAY_TICKS ahead, before it advances `turn`.
 *  3. Each core waits for that time on its own counter, and runs.
 *  4. A barrier follows, so that no call overlaps the next.
 *
 * After the last sample the timed cores write their times to `cycles`, and UE 0 reads them, with
 * a barrier between the two and as many rounds as it takes. */
#include "rcce/bench/bench_timing.h"

#include "RCCE_lib.h"
#include "arch/machine.h"
#include "arch/p54c/cpu.h"
#include "creekbed/chip.h"
#include "libc_glue/host/host.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    START_DELAY_TICKS = 1500, /* 12 microseconds of the common clock */
    START_TOLERANCE_CYCLES = 32,
    WARM_STACK_BYTES = 2048,
    TIMER_FRAME_BYTES = 128,
    OVERHEAD_SAMPLES = 8,
    EVICTION_BYTES = 512 * 1024, /* twice L2 */
    TRANSFER_SAMPLES = 432,
};

typedef void run_function(struct creek_bench_trial *trial);

struct shared_page {
    uint64_t start;
    uint32_t turn;
    uint8_t roles[CREEK_MAX_CORES];
    double mhz[CREEK_MAX_CORES];
    uint64_t cycles[TRANSFER_SAMPLES];
};

static_assert(sizeof(struct shared_page) <= CREEK_PAGE_BYTES);

static t_vcharp shared_allocation;
static volatile struct shared_page *shared; /* an uncached mapping of shared_allocation */
static uint32_t first_turn;
static volatile char *eviction_buffer;

void creek_bench_barrier(void)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
}

void creek_bench_init_timing(void)
{
    /* After MPI_Init alone, RCCE_barrier would return an error. */
    if (RCCE_NP == 0)
        RCCE_init(NULL, NULL);
    shared_allocation = RCCE_shmalloc(CREEK_PAGE_BYTES);
    if (!shared_allocation)
        creek_fatal("bench: no shared memory is left");
    /* With -DSHMADD_CACHEABLE the allocation is cached, and may hold modified lines. */
    creek_chip_flush_range(shared_allocation, CREEK_PAGE_BYTES);
    shared = creek_chip_map((uintptr_t)shared_allocation, CREEK_PAGE_BYTES, CREEK_CHIP_UNCACHED);
    if (!shared)
        creek_fatal("bench: no mapping is left for the harness's shared page");
    creek_bench_barrier();
    first_turn = 0;
    if (creek_my_ue == 0)
        shared->turn = 0; /* exchange_roles has a barrier before its first use */
}

void creek_bench_finalize_timing(void)
{
    creek_bench_barrier();
    creek_chip_unmap(shared);
    RCCE_shfree(shared_allocation);
    free((void *)eviction_buffer);
    eviction_buffer = NULL;
}

static inline void read_lines(const volatile void *start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += CREEK_LINE_BYTES)
        CREEK_BENCH_SINK(((const volatile char *)start)[offset]);
}

/* The caches do not allocate on a write, so a stack line that is only ever pushed to stays in
 * DRAM. In a real program some earlier call has read it. */
__attribute__((noinline)) static void warm_stack(void)
{
    char unused_stack[WARM_STACK_BYTES];
    CREEK_BENCH_SINK(unused_stack);
    read_lines(unused_stack, sizeof unused_stack);
}

/* Replaces the contents of the L1 data cache, L2 and the data TLB. Then reloads `trial` and the
 * stack frame of time_call, which belong to the harness and not to the code under test. */
__attribute__((noinline)) static void evict_caches(const struct creek_bench_trial *trial)
{
    char unused_stack[TIMER_FRAME_BYTES];
    if (!eviction_buffer)
        eviction_buffer = creek_bench_allocate(EVICTION_BYTES);
    read_lines(eviction_buffer, EVICTION_BYTES);
    read_lines(trial, sizeof *trial);
    CREEK_BENCH_SINK(unused_stack);
    read_lines(unused_stack, sizeof unused_stack);
}

/* Calls `run` at cycle `start`, or immediately if that is 0. A late start counts as run time. */
__attribute__((noipa)) static uint64_t time_call(run_function *run, struct creek_bench_trial *trial,
                                                 uint64_t start)
{
    uint64_t begin;
    while ((begin = creek_read_cycle_counter()) < start)
        creek_relax();
    run(trial);
    uint64_t end = creek_read_cycle_counter();
    if (start && begin > start + START_TOLERANCE_CYCLES)
        begin = start + START_TOLERANCE_CYCLES;
    return end - begin;
}

static void run_nothing(struct creek_bench_trial *)
{
}

static uint64_t measure_timer_overhead(void)
{
    uint64_t minimum = UINT64_MAX;
    warm_stack();
    for (int i = 0; i < OVERHEAD_SAMPLES; i++) {
        uint64_t cycles = time_call(run_nothing, NULL, 0);
        minimum = MIN(cycles, minimum);
    }
    return minimum;
}

struct clock_reading {
    uint64_t cycles, ticks;
};

__attribute__((noipa)) static struct clock_reading read_both_clocks(void)
{
    uint64_t before = creek_read_cycle_counter();
    uint64_t ticks = creek_read_timestamp();
    return (struct clock_reading){(before + creek_read_cycle_counter()) / 2, ticks};
}

static void wait_for_turn(uint32_t turn)
{
    while (shared->turn != turn)
        creek_relax();
}

/* Returns this core's index among `ues`. */
static uint32_t count_lower_ues(uint64_t ues)
{
    return (uint32_t)__builtin_popcountll(ues & ((1ull << creek_my_ue) - 1));
}

/* Returns the start time that `active_ues` share, on this core's cycle counter. */
static uint64_t agree_on_start(uint64_t active_ues)
{
    uint32_t own_turn = first_turn + count_lower_ues(active_ues);
    uint32_t end_turn = first_turn + (uint32_t)__builtin_popcountll(active_ues);
    double cycles_per_tick = creek_chip_mhz() * 1e6 / CREEK_TIMESTAMP_HZ;

    wait_for_turn(own_turn);
    read_both_clocks(); /* brings its code into the cache */
    struct clock_reading now = read_both_clocks();
    if (own_turn + 1 == end_turn)
        shared->start = now.ticks + START_DELAY_TICKS;
    shared->turn = own_turn + 1;

    wait_for_turn(end_turn);
    return now.cycles + (uint64_t)((double)(shared->start - now.ticks) * cycles_per_tick);
}

/* Adds the time of each counted call to the zeroed `samples`, unless that is null. Adding reads
 * the line first, so no write to DRAM is still in flight during the next sample. */
static void take_samples(const struct creek_bench *bench, struct creek_bench_trial *trial,
                         uint64_t active_ues, uint64_t *samples)
{
    /* The time of an eviction differs between cores, and must not count as a round trip's. */
    bool starts_together =
        bench->mode == CREEK_BENCH_ROUND_TRIP ? trial->cold : bench->mode != CREEK_BENCH_ONE_CORE;
    bool is_active = active_ues >> creek_my_ue & 1;
    uint64_t overhead = measure_timer_overhead();
    creek_bench_barrier();
    for (unsigned call = 0; call < trial->warmup + trial->samples; call++) {
        if (is_active) {
            trial->reported_cycles = 0;
            if (bench->prepare)
                bench->prepare(trial);
            if (trial->cold)
                evict_caches(trial);
            else if (starts_together)
                warm_stack();
            uint64_t cycles =
                time_call(bench->run, trial, starts_together ? agree_on_start(active_ues) : 0);
            cycles =
                trial->reported_cycles ? trial->reported_cycles : cycles - MIN(cycles, overhead);
            if (samples && call >= trial->warmup)
                samples[call - trial->warmup] += cycles;
        }
        if (starts_together) {
            first_turn += (uint32_t)__builtin_popcountll(active_ues);
            creek_bench_barrier();
        }
    }
}

static void exchange_roles(const struct creek_bench *bench, enum creek_bench_role role,
                           bool per_core, struct creek_bench_measurement *measurement)
{
    uint64_t active_ues = 0;
    uint64_t timed_ues = 0;
    shared->roles[creek_my_ue] = (uint8_t)role;
    creek_bench_barrier();
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++) {
        uint8_t remote_role = shared->roles[ue];
        active_ues |= (uint64_t)(remote_role != CREEK_BENCH_IDLE) << ue;
        timed_ues |= (uint64_t)(remote_role == CREEK_BENCH_TIMED) << ue;
    }
    if (!timed_ues)
        creek_fatal("bench: %s: no core is timed; check -cores and trial->role", bench->name);
    if (!per_core && (bench->mode == CREEK_BENCH_ONE_CORE || bench->mode == CREEK_BENCH_ROUND_TRIP))
        timed_ues &= -timed_ues;
    measurement->timed_ues = timed_ues;
    measurement->active_ues = bench->mode == CREEK_BENCH_ONE_CORE ? timed_ues : active_ues;
}

static void gather_samples(struct creek_bench_measurement *measurement)
{
    uint64_t timed_ues = measurement->timed_ues;
    size_t block_count = TRANSFER_SAMPLES / (size_t)__builtin_popcountll(timed_ues);
    const uint64_t *local = measurement->cycles[creek_my_ue];
    creek_bench_barrier();
    shared->mhz[creek_my_ue] = creek_chip_mhz();
    for (size_t first = 0; first < measurement->sample_count; first += block_count) {
        size_t count = MIN(block_count, measurement->sample_count - first);
        volatile uint64_t *block = &shared->cycles[count_lower_ues(timed_ues) * block_count];
        for (size_t i = 0; local && i < count; i++)
            block[i] = local[first + i];
        creek_bench_barrier();
        block = shared->cycles;
        for (uint32_t ue = 0; creek_my_ue == 0 && ue < creek_boot.ue_count; ue++) {
            measurement->mhz[ue] = shared->mhz[ue];
            if (!measurement->cycles[ue])
                continue;
            for (size_t i = 0; i < count; i++)
                measurement->cycles[ue][first + i] = block[i];
            block += block_count;
        }
        creek_bench_barrier();
    }
}

struct creek_bench_measurement *creek_bench_measure(const struct creek_bench *bench,
                                                    struct creek_bench_trial *trial, bool per_core)
{
    struct creek_bench_measurement *measurement = creek_bench_allocate(sizeof *measurement);
    measurement->sample_count = trial->samples;
    exchange_roles(bench, trial->role, per_core, measurement);
    for (int ue = 0; ue < CREEK_MAX_CORES; ue++)
        if ((measurement->timed_ues >> ue & 1) && (creek_my_ue == ue || creek_my_ue == 0))
            measurement->cycles[ue] = creek_bench_allocate(trial->samples * sizeof(uint64_t));

    uint64_t *samples = measurement->cycles[creek_my_ue];
    if (bench->mode == CREEK_BENCH_ONE_CORE)
        for (uint64_t ues = measurement->active_ues; ues; ues &= ues - 1)
            take_samples(bench, trial, ues & -ues, samples);
    else
        take_samples(bench, trial, measurement->active_ues, samples);
    gather_samples(measurement);
    return measurement;
}
