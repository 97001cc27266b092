/* Times the calls of RCCE's gory interface, and the baseline barrier. */
#include "../bench_rcce/workload.h"
#include "RCCE.h"
#include "dissemination.h"

#include <assert.h>

#ifndef GORY_RECV_EXTRA
#define GORY_RECV_EXTRA /* RWTH's RCCE_recv takes one more argument */
#endif

/* Not every RCCE.h declares these. */
int RCCE_acquire_lock(int ue);
int RCCE_release_lock(int ue);
/* Nor does every library have these. */
int RCCE_put_char(t_vcharp target, t_vcharp source, int ue) __attribute__((weak));
int RCCE_get_char(t_vcharp target, t_vcharp source, int ue) __attribute__((weak));

enum { BUFFER_BYTES = 7 << 10 };

static t_vcharp buffer;
static RCCE_FLAG sent, ready, spare;

/* UE 0 works on the partner's MPB, or with partner=0 on its own. */
static bool setup_one_sided(struct creek_bench_trial *trial)
{
    long partner = trial->value[PARTNER];
    long bytes = trial->value[BYTES];
    if (partner < 0 || partner >= RCCE_num_ues() || bytes > BUFFER_BYTES || bytes % RCCE_LINE_SIZE)
        return false;
    setup_collective(trial);
    prepare_broadcast(trial);
    struct workload *w = trial->state;
    w->partner = (int)partner;
    trial->operations = bytes <= 256 ? 64 : 8;
    if (w->ue == ROOT)
        RCCE_put(buffer, (t_vcharp)w->in, (int)w->bytes, w->partner);
    return true;
}

static bool setup_chars(struct creek_bench_trial *trial)
{
    return RCCE_put_char != NULL && RCCE_get_char != NULL && setup_one_sided(trial);
}

static bool check_one_sided(struct creek_bench_trial *trial)
{
    const struct workload *w = trial->state;
    if (w->ue != ROOT)
        return release_workload(trial);
    w->in[0] = w->in[w->bytes - 1] = -1;
    RCCE_get((t_vcharp)w->in, buffer, (int)w->bytes, w->partner);
    return check_broadcast(trial);
}

static void read_flag(int ue)
{
    RCCE_FLAG_STATUS status;
    RCCE_flag_read(spare, &status, ue);
}

static void bounce_flag(const struct workload *w, RCCE_FLAG_STATUS status)
{
    if (w->leads)
        RCCE_flag_write(&sent, status, w->partner);
    RCCE_wait_until(sent, status);
    if (!w->leads)
        RCCE_flag_write(&sent, status, w->partner);
}

#define THROUGH_BUFFER w->in, buffer, BUFFER_BYTES, &ready, &sent, w->bytes, w->partner

REPEATED(put, RCCE_put(buffer, (t_vcharp)w->in, (int)w->bytes, w->partner))
REPEATED(get, RCCE_get((t_vcharp)w->in, buffer, (int)w->bytes, w->partner))
REPEATED(put_char, RCCE_put_char(buffer, (t_vcharp)w->in, w->partner))
REPEATED(get_char, RCCE_get_char((t_vcharp)w->in, buffer, w->partner))
REPEATED(flag_write, RCCE_flag_write(&spare, RCCE_FLAG_SET, w->partner))
REPEATED(flag_read, read_flag(w->partner))
REPEATED(lock, RCCE_acquire_lock(w->partner); RCCE_release_lock(w->partner))
/* An even number of trips leaves the flags unset. */
REPEATED(flag_trips, bounce_flag(w, n % 2 ? RCCE_FLAG_UNSET : RCCE_FLAG_SET))
ROUND_TRIPS(send_recv, RCCE_send(THROUGH_BUFFER), RCCE_recv(THROUGH_BUFFER GORY_RECV_EXTRA))
ONCE(barrier, RCCE_barrier(&RCCE_COMM_WORLD))

static bool setup_flag_trips(struct creek_bench_trial *trial)
{
    setup_pair(trial);
    trial->operations = 16;
    return true;
}

#define ON_PARTNER(title, function, setup, sizes)                                                  \
    WORKLOAD(title, CREEK_BENCH_ONE_CORE, function, setup, NULL, check_one_sided, SIZED(sizes),    \
             {"partner", "0,1"})
#define ONE_SIDED(title, function, sizes) ON_PARTNER(title, function, setup_one_sided, sizes)

static const struct creek_bench benches[] = {
    ONE_SIDED("put/RCCE_put", put, "32,1K"),
    ONE_SIDED("get/RCCE_get", get, "32,1K"),
    ON_PARTNER("put_char/RCCE_put_char", put_char, setup_chars, "32"),
    ON_PARTNER("get_char/RCCE_get_char", get_char, setup_chars, "32"),
    ONE_SIDED("flag_write/RCCE_flag_write", flag_write, "32"),
    ONE_SIDED("flag_read/RCCE_flag_read", flag_read, "32"),
    ONE_SIDED("lock/RCCE_acquire_lock", lock, "32"),
    WORKLOAD("flag_trip/RCCE_wait_until", CREEK_BENCH_ROUND_TRIP, flag_trips, setup_flag_trips,
             NULL, release_workload, SIZED("1"), {"partner", "1"}),
    PINGPONG("gory_pingpong/RCCE_send", send_recv),
    BARRIER("gory_barrier/RCCE_barrier", barrier),
    BARRIER("barrier/dissemination", disseminate),
};

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    RCCE_flag_alloc(&sent);
    RCCE_flag_alloc(&ready);
    RCCE_flag_alloc(&spare);
    plan_dissemination();
    buffer = RCCE_malloc(BUFFER_BYTES);
    assert(buffer);
    int status = creek_bench_main(argc, argv, benches, COUNT_OF(benches));
    RCCE_finalize();
    return status;
}
