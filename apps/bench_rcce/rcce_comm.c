/* The collectives that RCCE_comm adds. */
#include "families.h"

#ifdef HAVE_RCCE_COMM
#include "RCCE.h"

static int shares[RCCE_MAXNP];

static bool setup_shares(struct creek_bench_trial *trial)
{
    if (!setup_doubles(trial))
        return false;
    const struct workload *w = trial->state;
    for (int ue = 0; ue < w->ues; ue++)
        shares[ue] = w->doubles / w->ues;
    return shares[0] != 0 || !release_workload(trial);
}

ONCE(scatter, RCCE_scatter(w->in, w->out, w->block, ROOT, RCCE_COMM_WORLD))
ONCE(gather, RCCE_gather(w->in, w->out, w->block, ROOT, RCCE_COMM_WORLD))
ONCE(allgather, RCCE_allgather(w->in, w->out, w->block, RCCE_COMM_WORLD))
ONCE(alltoall, RCCE_alltoall(w->in, w->out, w->block, RCCE_COMM_WORLD))
ONCE(reduce_scatter,
     RCCE_reduce_scatter(w->in, w->out, shares, RCCE_DOUBLE, RCCE_SUM, RCCE_COMM_WORLD))

static const struct creek_bench benches[] = {
    BLOCKS("scatter/RCCE_scatter", scatter, check_scatter),
    BLOCKS("gather/RCCE_gather", gather, check_gather),
    BLOCKS("allgather/RCCE_allgather", allgather, check_allgather),
    BLOCKS("alltoall/RCCE_alltoall", alltoall, check_alltoall),
    COLLECTIVE("reduce_scatter/RCCE_reduce_scatter", reduce_scatter, setup_shares, prepare_doubles,
               check_reduce_scatter),
};

void add_rcce_comm(void)
{
    add_benchmarks(benches, COUNT_OF(benches));
}
#endif
