#ifndef BENCH_MESSAGES_BENCHMARKS_H
#define BENCH_MESSAGES_BENCHMARKS_H

#include <creekbed/bench.h>

extern const struct creek_bench pair_benchmarks[];
extern const size_t pair_benchmark_count;

#endif
