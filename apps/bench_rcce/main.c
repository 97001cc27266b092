/* Times the calls of RCCE's basic interface, and of the libraries that extend it. A benchmark is
 * named CASE/CALL; calls that do the same job share a case. */
#include "RCCE.h"
#include "families.h"

#include <assert.h>

enum { MAX_BENCHMARKS = 64 };

static struct creek_bench all[MAX_BENCHMARKS];
static size_t total;

void add_benchmarks(const struct creek_bench *benches, size_t count)
{
    assert(total + count <= MAX_BENCHMARKS);
    for (size_t i = 0; i < count; i++)
        all[total++] = benches[i];
}

static void poll_for_message(const struct workload *w)
{
    int received;
    do
        RCCE_recv_test(w->in, w->bytes, w->partner, &received);
    while (!received);
}

ROUND_TRIPS(send_recv, RCCE_send(w->in, w->bytes, w->partner),
            RCCE_recv(w->in, w->bytes, w->partner))
ROUND_TRIPS(send_recv_test, RCCE_send(w->in, w->bytes, w->partner), poll_for_message(w))
ONCE(barrier, RCCE_barrier(&RCCE_COMM_WORLD))
ONCE(bcast, RCCE_bcast(w->in, w->bytes, ROOT, RCCE_COMM_WORLD))
ONCE(reduce, RCCE_reduce(w->in, w->out, w->doubles, RCCE_DOUBLE, RCCE_SUM, ROOT, RCCE_COMM_WORLD))
ONCE(allreduce, RCCE_allreduce(w->in, w->out, w->doubles, RCCE_DOUBLE, RCCE_SUM, RCCE_COMM_WORLD))

static const struct creek_bench basic[] = {
    PINGPONG("pingpong/RCCE_send", send_recv),
    PAIR("jitter/RCCE_send", send_recv, setup_single_trips, check_round_trip),
    PAIR("integers/RCCE_send", send_recv, setup_small_integers, check_round_trip),
    PINGPONG("polled/RCCE_recv_test", send_recv_test),
    ALL_PAIRS("pairs/RCCE_send", send_recv),
    BARRIER("barrier/RCCE_barrier", barrier),
    BROADCAST("bcast/RCCE_bcast", bcast),
    REDUCTION("reduce/RCCE_reduce", reduce, check_reduce),
    REDUCTION("allreduce/RCCE_allreduce", allreduce, check_allreduce),
};

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    add_benchmarks(basic, COUNT_OF(basic));
#ifdef HAVE_IRCCE
    add_ircce();
#endif
#ifdef HAVE_RWTH
    add_rwth();
#endif
#ifdef HAVE_RCCE_COMM
    add_rcce_comm();
#endif
    int status = creek_bench_main(argc, argv, all, total);
    RCCE_finalize();
    return status;
}
