/* Each family of calls has a file, which is empty unless the library has those calls: the build
 * says so with HAVE_IRCCE, HAVE_RWTH and HAVE_RCCE_COMM. */
#ifndef BENCH_FAMILIES_H
#define BENCH_FAMILIES_H

#include "workload.h"

void add_benchmarks(const struct creek_bench *benches, size_t count);

void add_ircce(void);
void add_rwth(void);
void add_rcce_comm(void);

#endif
