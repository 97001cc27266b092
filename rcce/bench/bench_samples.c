#include "rcce/bench/bench_samples.h"

#include "libc_glue/host/host.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

void *creek_bench_allocate(size_t bytes)
{
    void *memory = memalign(CREEK_LINE_BYTES, bytes);
    if (!memory)
        creek_fatal("bench: out of memory for %lu bytes", (unsigned long)bytes);
    return memset(memory, 0, bytes);
}

void creek_bench_free_measurement(struct creek_bench_measurement *measurement)
{
    for (int ue = 0; ue < CREEK_MAX_CORES; ue++)
        free(measurement->cycles[ue]);
    free(measurement);
}

/* Compares nanoseconds, since the cores' clocks may differ. */
static int find_slowest_ue(const struct creek_bench_measurement *measurement, size_t index)
{
    int slowest_ue = 0;
    double longest_time = -1;
    for (int ue = 0; ue < CREEK_MAX_CORES; ue++) {
        if (!measurement->cycles[ue])
            continue;
        double time = (double)measurement->cycles[ue][index] / measurement->mhz[ue];
        if (time > longest_time) {
            longest_time = time;
            slowest_ue = ue;
        }
    }
    return slowest_ue;
}

struct creek_bench_series
creek_bench_select_series(const struct creek_bench_measurement *measurement,
                          enum creek_bench_mode mode, int ue)
{
    bool is_pooled = ue == CREEK_BENCH_ALL_UES && mode == CREEK_BENCH_EVERY_CORE;
    size_t capacity = measurement->sample_count *
                      (is_pooled ? (size_t)__builtin_popcountll(measurement->timed_ues) : 1);
    struct creek_bench_series series = {.cycles = creek_bench_allocate(capacity * sizeof(uint64_t)),
                                        .ues = creek_bench_allocate(capacity),
                                        .mhz = measurement->mhz};
    for (size_t i = 0; i < measurement->sample_count; i++) {
        uint64_t ues = is_pooled                   ? measurement->timed_ues
                       : ue == CREEK_BENCH_ALL_UES ? 1ull << find_slowest_ue(measurement, i)
                                                   : 1ull << ue;
        for (; ues; ues &= ues - 1) {
            int source = __builtin_ctzll(ues);
            series.cycles[series.count] = measurement->cycles[source][i];
            series.ues[series.count++] = (uint8_t)source;
        }
    }
    return series;
}

void creek_bench_free_series(struct creek_bench_series *series)
{
    free(series->cycles);
    free(series->ues);
}

double creek_bench_get_sample(const struct creek_bench_series *series, size_t index,
                              enum creek_bench_unit unit)
{
    double cycles = (double)series->cycles[index];
    return unit == CREEK_BENCH_NS ? cycles * 1000 / series->mhz[series->ues[index]] : cycles;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void creek_bench_summarise(const struct creek_bench_series *series, unsigned operation_count,
                           double statistics[CREEK_BENCH_UNITS][CREEK_BENCH_STATISTICS])
{
    static const size_t percents[] = {
        [CREEK_BENCH_MEDIAN] = 50, [CREEK_BENCH_P99] = 99, [CREEK_BENCH_MAX] = 100};
    double *times = creek_bench_allocate(series->count * sizeof *times);
    for (enum creek_bench_unit unit = 0; unit < CREEK_BENCH_UNITS; unit++) {
        double total = 0;
        for (size_t i = 0; i < series->count; i++) {
            times[i] = creek_bench_get_sample(series, i, unit) / operation_count;
            total += times[i];
        }
        qsort(times, series->count, sizeof *times, compare_times);
        statistics[unit][CREEK_BENCH_MEAN] = total / (double)series->count;
        for (int statistic = CREEK_BENCH_MIN; statistic < CREEK_BENCH_STATISTICS; statistic++) {
            size_t rank = (series->count * percents[statistic] + 99) / 100;
            statistics[unit][statistic] = times[rank ? rank - 1 : 0];
        }
    }
    free(times);
}
