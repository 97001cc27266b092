#include "families.h"

#ifdef HAVE_IRCCE
#include "iRCCE.h"

/* Static, and so in the cache once the library has read them. */
static iRCCE_SEND_REQUEST sending;
static iRCCE_RECV_REQUEST receiving;

#define MESSAGE(buffer) w->buffer, (ssize_t)w->bytes, w->partner

static void send_and_wait(const struct workload *w)
{
    iRCCE_isend(MESSAGE(in), &sending);
    iRCCE_isend_wait(&sending);
}

static void receive_and_wait(const struct workload *w, int source)
{
    iRCCE_irecv(w->in, (ssize_t)w->bytes, source, &receiving);
    iRCCE_irecv_wait(&receiving);
}

static void poll_for_message(const struct workload *w)
{
    int received;
    do
        iRCCE_srecv_test(MESSAGE(in), &received);
    while (!received);
}

static void probe_and_receive(const struct workload *w)
{
    int found;
    int sender;
    do
        iRCCE_iprobe(w->partner, &sender, &found);
    while (!found);
    receive_and_wait(w, w->partner);
}

static void wait_for_list(void)
{
    iRCCE_WAIT_LIST list;
    iRCCE_init_wait_list(&list);
    iRCCE_add_to_wait_list(&list, &sending, &receiving);
    iRCCE_wait_all(&list);
}

ROUND_TRIPS(ssend_srecv, iRCCE_ssend(MESSAGE(in)), iRCCE_srecv(MESSAGE(in)))
ROUND_TRIPS(isend_irecv, send_and_wait(w), receive_and_wait(w, w->partner))
ROUND_TRIPS(issend_isrecv, (iRCCE_issend(MESSAGE(in), &sending), iRCCE_isend_wait(&sending)),
            (iRCCE_isrecv(MESSAGE(in), &receiving), iRCCE_irecv_wait(&receiving)))
ROUND_TRIPS(any_source, send_and_wait(w), receive_and_wait(w, iRCCE_ANY_SOURCE))
ROUND_TRIPS(srecv_test, iRCCE_ssend(MESSAGE(in)), poll_for_message(w))
ROUND_TRIPS(probe, send_and_wait(w), probe_and_receive(w))
REPEATED(exchange, iRCCE_isend(MESSAGE(in), &sending); iRCCE_irecv(MESSAGE(out), &receiving);
         iRCCE_isend_wait(&sending); iRCCE_irecv_wait(&receiving))
REPEATED(exchange_receive_first, iRCCE_irecv(MESSAGE(out), &receiving);
         iRCCE_isend(MESSAGE(in), &sending); iRCCE_irecv_wait(&receiving);
         iRCCE_isend_wait(&sending))
REPEATED(exchange_by_list, iRCCE_isend(MESSAGE(in), &sending);
         iRCCE_irecv(MESSAGE(out), &receiving); wait_for_list())
ONCE(barrier, iRCCE_barrier(&RCCE_COMM_WORLD))
ONCE(bcast, iRCCE_bcast(w->in, w->bytes, ROOT, RCCE_COMM_WORLD))
ONCE(mcast, iRCCE_mcast(w->in, w->bytes, ROOT))

static const struct creek_bench benches[] = {
    PINGPONG("pingpong/iRCCE_ssend", ssend_srecv),
    PINGPONG("polled/iRCCE_srecv_test", srecv_test),
    PINGPONG("nonblocking/iRCCE_isend", isend_irecv),
    PINGPONG("nonblocking/iRCCE_issend", issend_isrecv),
    PINGPONG("anysource/iRCCE_irecv", any_source),
    PINGPONG("probe/iRCCE_iprobe", probe),
    EXCHANGE("exchange/iRCCE_isend", exchange),
    EXCHANGE("exchange/iRCCE_irecv", exchange_receive_first),
    EXCHANGE("waitlist/iRCCE_wait_all", exchange_by_list),
    ALL_PAIRS("pairs/iRCCE_ssend", ssend_srecv),
    BARRIER("barrier/iRCCE_barrier", barrier),
    BROADCAST("bcast/iRCCE_bcast", bcast),
    BROADCAST("bcast/iRCCE_mcast", mcast),
};

void add_ircce(void)
{
    iRCCE_init();
    add_benchmarks(benches, COUNT_OF(benches));
}
#endif
