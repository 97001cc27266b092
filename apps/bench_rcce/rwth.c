/* What RWTH Aachen's RCCE adds. Its tournament barriers are left out: they are empty there. */
#include "families.h"

#ifdef HAVE_RWTH
#include "RCCE.h"

#define MESSAGE w->in, w->bytes, w->partner

enum { TREE_CHILDREN = 4 };

static RCCE_SEND_REQUEST sending;
static RCCE_RECV_REQUEST receiving;

ROUND_TRIPS(send_pipe, RCCE_send_pipe(MESSAGE), RCCE_recv_pipe(MESSAGE))
ROUND_TRIPS(isend_irecv, (RCCE_isend(MESSAGE, &sending), RCCE_isend_wait(&sending)),
            (RCCE_irecv(MESSAGE, &receiving), RCCE_irecv_wait(&receiving)))
ONCE(send_mcast,
     w->ue == ROOT ? RCCE_send_mcast(w->in, w->bytes) : RCCE_recv_mcast(w->in, w->bytes, ROOT))

static tree_t tree;

static bool setup_tree(struct creek_bench_trial *trial)
{
    RCCE_tree_init(&RCCE_COMM_WORLD, &tree, TREE_CHILDREN);
    return setup_barrier(trial);
}

ONCE(dissemination_barrier, RCCE_dissemination_barrier(&RCCE_COMM_WORLD))
ONCE(tree_barrier, RCCE_tree_barrier(&RCCE_COMM_WORLD, &tree))
ONCE(counter_barrier, RCCE_AIR_barrier(&RCCE_COMM_WORLD))
ONCE(lock_barrier, RCCE_TNS_barrier(&RCCE_COMM_WORLD))

static const struct creek_bench benches[] = {
    BARRIER("barrier/RCCE_dissemination_barrier", dissemination_barrier),
    WORKLOAD("barrier/RCCE_tree_barrier", CREEK_BENCH_SLOWEST_CORE, tree_barrier, setup_tree, NULL,
             NULL, {NULL, NULL}),
    BARRIER("barrier/RCCE_AIR_barrier", counter_barrier),
    BARRIER("barrier/RCCE_TNS_barrier", lock_barrier),
    PINGPONG("pingpong/RCCE_send_pipe", send_pipe),
    PINGPONG("nonblocking/RCCE_isend", isend_irecv),
    BROADCAST("bcast/RCCE_send_mcast", send_mcast),
};

void add_rwth(void)
{
    add_benchmarks(benches, COUNT_OF(benches));
}
#endif
