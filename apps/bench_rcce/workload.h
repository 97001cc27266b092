/* The buffers of the communication benchmarks: what is in them before a call, and what must be in
 * them after it. bench_rcce, bench_gory and bench_mpi share these, so that their figures compare.
 */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include <creekbed/bench.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { BYTES, OFFSET, PARTNER };
enum { ROOT = 0, NOBODY = -1 };

struct workload {
    char *in, *out; /* `offset` bytes into a cache line */
    size_t bytes;
    size_t block; /* one core's share of `bytes` */
    int doubles;  /* that fit in `bytes` */
    int ue, ues;
    int partner; /* or NOBODY */
    bool leads;  /* sends first */
    void *allocation;
};

bool setup_pair(struct creek_bench_trial *trial);
bool setup_small_integers(struct creek_bench_trial *trial);
bool setup_single_trips(struct creek_bench_trial *trial);
bool setup_all_pairs(struct creek_bench_trial *trial);
bool setup_collective(struct creek_bench_trial *trial);
bool setup_barrier(struct creek_bench_trial *trial);
bool setup_blocks(struct creek_bench_trial *trial);
bool setup_doubles(struct creek_bench_trial *trial);

bool setup_broadcast(struct creek_bench_trial *trial);
void prepare_broadcast(struct creek_bench_trial *trial);
void prepare_blocks(struct creek_bench_trial *trial);
void prepare_doubles(struct creek_bench_trial *trial);

/* Each frees the buffers too. */
bool check_round_trip(struct creek_bench_trial *trial);
bool check_exchange(struct creek_bench_trial *trial);
bool check_broadcast(struct creek_bench_trial *trial);
bool check_scatter(struct creek_bench_trial *trial);
bool check_gather(struct creek_bench_trial *trial);
bool check_allgather(struct creek_bench_trial *trial);
bool check_alltoall(struct creek_bench_trial *trial);
bool check_reduce(struct creek_bench_trial *trial);
bool check_allreduce(struct creek_bench_trial *trial);
bool check_reduce_scatter(struct creek_bench_trial *trial);
bool release_workload(struct creek_bench_trial *trial);

/* Defines a benchmark's `run` from statements on `w`. These are macros so that the timed code
 * calls the library directly. */
#define ONCE(function, statement)                                                                  \
    static void function(struct creek_bench_trial *trial)                                          \
    {                                                                                              \
        const struct workload *w = trial->state;                                                   \
        (void)w;                                                                                   \
        statement;                                                                                 \
    }

#define REPEATED(function, statement)                                                              \
    ONCE(                                                                                          \
        function,                                                                                  \
        for (unsigned n = w->partner == NOBODY ? 0 : trial->operations; n; n--) { statement; })

/* As in Intel's and iRCCE's ping-pong programs, one buffer goes out and comes back. */
#define ROUND_TRIPS(function, send, receive)                                                       \
    REPEATED(                                                                                      \
        function,                                                                                  \
        if (w->leads) {                                                                            \
            send;                                                                                  \
            receive;                                                                               \
        } else {                                                                                   \
            receive;                                                                               \
            send;                                                                                  \
        })

#define WORKLOAD(title, timing, function, start, before, finish, ...)                              \
    {.name = (title),                                                                              \
     .mode = (timing),                                                                             \
     .state_bytes = sizeof(struct workload),                                                       \
     .parameters = {__VA_ARGS__},                                                                  \
     .setup = (start),                                                                             \
     .prepare = (before),                                                                          \
     .run = (function),                                                                            \
     .teardown = (finish)}

#define SIZED(sizes) {"bytes", sizes}, {"offset", "0"}

#define PAIR(title, function, start, finish)                                                       \
    WORKLOAD(title, CREEK_BENCH_ROUND_TRIP, function, start, NULL, finish, SIZED("8,32,1K,8K"),    \
             {"partner", "1"})
#define PINGPONG(title, function) PAIR(title, function, setup_pair, check_round_trip)
#define EXCHANGE(title, function) PAIR(title, function, setup_pair, check_exchange)

#define COLLECTIVE(title, function, start, before, finish)                                         \
    WORKLOAD(title, CREEK_BENCH_SLOWEST_CORE, function, start, before, finish, SIZED("8,1K"))
#define ALL_PAIRS(title, function)                                                                 \
    COLLECTIVE(title, function, setup_all_pairs, NULL, check_round_trip)
#define BROADCAST(title, function)                                                                 \
    COLLECTIVE(title, function, setup_broadcast, prepare_broadcast, check_broadcast)
#define BLOCKS(title, function, finish)                                                            \
    COLLECTIVE(title, function, setup_blocks, prepare_blocks, finish)
#define REDUCTION(title, function, finish)                                                         \
    COLLECTIVE(title, function, setup_doubles, prepare_doubles, finish)
#define BARRIER(title, function)                                                                   \
    WORKLOAD(title, CREEK_BENCH_SLOWEST_CORE, function, setup_barrier, NULL, NULL, {NULL, NULL})

#endif
