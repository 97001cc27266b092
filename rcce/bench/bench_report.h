/* Prints results in the formats of docs/benchmarking.md, on UE 0 only. */
#ifndef RCCE_BENCH_REPORT_H
#define RCCE_BENCH_REPORT_H

#include "rcce/bench/bench_options.h"
#include "rcce/bench/bench_samples.h"

struct creek_bench_result {
    const struct creek_bench *bench;
    const struct creek_bench_trial *trial;
    const struct creek_bench_measurement *measurement;
    const struct creek_bench_series *series;
    int ue;                                                       /* or CREEK_BENCH_ALL_UES */
    bool raw;                                                     /* print every sample too */
    double statistics[CREEK_BENCH_UNITS][CREEK_BENCH_STATISTICS]; /* per operation */
};

struct creek_bench_printer {
    void (*print_header)(const struct creek_bench_options *options);
    void (*print_result)(const struct creek_bench_result *result);
    const char *trailer;
};

extern const struct creek_bench_printer creek_bench_printers[]; /* by enum creek_bench_format */

#endif
