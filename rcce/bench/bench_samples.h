/* A trial's samples, and their statistics. */
#ifndef RCCE_BENCH_SAMPLES_H
#define RCCE_BENCH_SAMPLES_H

#include "abi/memory_map.h"
#include "creekbed/bench.h"

#include <stdint.h>

enum { CREEK_BENCH_ALL_UES = -1 };

enum creek_bench_unit { CREEK_BENCH_CYCLES, CREEK_BENCH_NS, CREEK_BENCH_UNITS };

enum creek_bench_statistic {
    CREEK_BENCH_MEAN,
    CREEK_BENCH_MIN,
    CREEK_BENCH_MEDIAN,
    CREEK_BENCH_P99,
    CREEK_BENCH_MAX,
    CREEK_BENCH_STATISTICS
};

/* What UE 0 knows after a trial. Arrays and bit sets are indexed by UE. */
struct creek_bench_measurement {
    size_t sample_count;
    uint64_t active_ues;               /* called `run` */
    uint64_t timed_ues;                /* recorded their times */
    double mhz[CREEK_MAX_CORES];       /* after the last sample */
    uint64_t *cycles[CREEK_MAX_CORES]; /* sample_count times, or null if the UE was not timed */
};

/* The samples of one result: cycles[i] was measured by UE ues[i]. */
struct creek_bench_series {
    size_t count;
    uint64_t *cycles;
    uint8_t *ues;
    const double *mhz; /* by UE */
};

/* Returns zeroed memory that starts a cache line, or ends the run. */
void *creek_bench_allocate(size_t bytes);
void creek_bench_free_measurement(struct creek_bench_measurement *measurement);

/* Returns the samples of `ue`, or for CREEK_BENCH_ALL_UES those that count in `mode`. */
struct creek_bench_series
creek_bench_select_series(const struct creek_bench_measurement *measurement,
                          enum creek_bench_mode mode, int ue);
void creek_bench_free_series(struct creek_bench_series *series);

/* Returns the time of one call of `run`, in `unit`. */
double creek_bench_get_sample(const struct creek_bench_series *series, size_t index,
                              enum creek_bench_unit unit);

/* Percentiles are by nearest rank, so each is a time that was measured. */
void creek_bench_summarise(const struct creek_bench_series *series, unsigned operation_count,
                           double statistics[CREEK_BENCH_UNITS][CREEK_BENCH_STATISTICS]);

#endif
