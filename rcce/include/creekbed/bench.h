/* A harness for latency experiments: declare benchmarks, and pass them to creek_bench_main after
 * RCCE_init or MPI_Init. docs/benchmarking.md has an example and the result formats. */
#ifndef CREEKBED_BENCH_H
#define CREEKBED_BENCH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CREEK_BENCH_PARAMETERS 4

/* Makes the optimiser compute `value`, and assume that any memory may then have changed. */
#define CREEK_BENCH_SINK(value) __asm__ volatile("" : : "fg"(value) : "memory")

enum creek_bench_mode {
    CREEK_BENCH_ONE_CORE,    /* the first timed core runs alone */
    CREEK_BENCH_ROUND_TRIP,  /* all run, sample after sample; the first timed core's time counts */
    CREEK_BENCH_EVERY_CORE,  /* all start each sample together; every timed core's time counts */
    CREEK_BENCH_SLOWEST_CORE /* all start each sample together; the longest time counts */
};

enum creek_bench_role {
    CREEK_BENCH_TIMED,   /* calls `run`, and its time can count */
    CREEK_BENCH_UNTIMED, /* calls `run`, and its time never counts: a partner or background load */
    CREEK_BENCH_IDLE     /* calls only `setup` and `teardown` */
};

/* One benchmark with one value for each parameter. */
struct creek_bench_trial {
    void *state;                        /* state_bytes of zeros, at the start of a cache line */
    long value[CREEK_BENCH_PARAMETERS]; /* in the order of the declaration */

    /* `setup` may change these four, to the same values on every core. */
    unsigned operations; /* that one call of `run` performs; 1 */
    unsigned warmup;     /* calls of `run` that are not counted; 3 */
    unsigned samples;    /* calls of `run` that are counted; 20 */
    bool cold;           /* read 512 KiB of other data before each call; set by `-caches cold` */

    /* `setup` may change this core's role. Timed by default; idle if `-cores` omits the core. */
    enum creek_bench_role role;

    /* Zero before each call of `run`. If `run` sets it, it replaces the call's own duration. */
    unsigned long reported_cycles;
};

struct creek_bench_parameter {
    const char *name;
    const char *values; /* such as "1,8..12,4K,1M"; the command line can replace them */
};

/* Only `name` and `run` are required. A name may take the form GROUP/MEMBER. */
struct creek_bench {
    const char *name;
    enum creek_bench_mode mode;
    size_t state_bytes;
    struct creek_bench_parameter parameters[CREEK_BENCH_PARAMETERS];

    /* On every core. To skip the trial, all cores return false. */
    bool (*setup)(struct creek_bench_trial *trial);
    /* Before each call of `run`, and not timed. */
    void (*prepare)(struct creek_bench_trial *trial);
    void (*run)(struct creek_bench_trial *trial);
    /* On every core. Returns false if `run` gave a wrong result, which ends the program. */
    bool (*teardown)(struct creek_bench_trial *trial);
};

/* Runs the benchmarks that the arguments select, and returns the status for main. Every core calls
 * it, having made the same calls of RCCE_shmalloc so far. */
int creek_bench_main(int argc, char **argv, const struct creek_bench *benches, size_t count);

#ifdef __cplusplus
}
#endif

#endif
