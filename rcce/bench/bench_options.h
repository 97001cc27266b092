/* The command line of a program that calls creek_bench_main. */
#ifndef RCCE_BENCH_OPTIONS_H
#define RCCE_BENCH_OPTIONS_H

#include "creekbed/bench.h"

enum { CREEK_BENCH_MAX_VALUES = 256, CREEK_BENCH_MAX_SAMPLES = 100000, CREEK_BENCH_UNSET = -1 };

enum creek_bench_format { CREEK_BENCH_TABLE, CREEK_BENCH_CSV, CREEK_BENCH_JSON };

struct creek_bench_options {
    enum creek_bench_format format;
    long warmup, samples; /* or CREEK_BENCH_UNSET */
    bool cold, per_core, raw;
    bool is_idle;                 /* -cores omits this core */
    struct creek_bench *selected; /* copies of the benchmarks, with the command line's values */
    size_t selected_count;
    size_t group_start, group_end; /* the range of `selected` that the last values applied to */
};

enum creek_bench_request { CREEK_BENCH_RUN, CREEK_BENCH_PRINT_ONLY, CREEK_BENCH_INVALID };

/* UE 0 prints the usage text, the list or the error. The caller frees `selected` in any case. */
enum creek_bench_request creek_bench_read_options(struct creek_bench_options *options, int argc,
                                                  char **argv, const struct creek_bench *benches,
                                                  size_t count);

/* Returns the number of `values` that `text` lists, or 0 if it is invalid. */
size_t creek_bench_parse_values(const char *text, long values[static CREEK_BENCH_MAX_VALUES]);

size_t creek_bench_count_parameters(const struct creek_bench *bench);

#endif
