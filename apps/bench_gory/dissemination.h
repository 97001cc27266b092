/* The textbook dissemination barrier (Hensgen, Finkel and Manber, 1988), tuned for the SCC: the
 * baseline for any library's barrier. */
#ifndef BENCH_DISSEMINATION_H
#define BENCH_DISSEMINATION_H

#include <creekbed/bench.h>

/* Takes its flags from RCCE_malloc, for good. */
void plan_dissemination(void);
void disseminate(struct creek_bench_trial *trial);

#endif
