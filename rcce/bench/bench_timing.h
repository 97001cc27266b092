/* Takes a trial's samples, on one core or on many. Every core calls each of these. */
#ifndef RCCE_BENCH_TIMING_H
#define RCCE_BENCH_TIMING_H

#include "rcce/bench/bench_samples.h"

void creek_bench_init_timing(void);
void creek_bench_finalize_timing(void);
void creek_bench_barrier(void);

/* Times each call of `bench->run`, less the timer's overhead. With `per_core`, every timed core
 * records its times, whatever the mode. The result is complete on UE 0; every core frees it. */
struct creek_bench_measurement *creek_bench_measure(const struct creek_bench *bench,
                                                    struct creek_bench_trial *trial, bool per_core);

#endif
