/* MPI's ways to pass messages between two ranks. */
#include "../bench_rcce/workload.h"
#include "benchmarks.h"

#include <mpi.h>
#include <stdlib.h>

#define WORLD           MPI_COMM_WORLD
#define MESSAGE(buffer) w->buffer, (int)w->bytes, MPI_BYTE, w->partner, 0, WORLD

enum { WINDOW = 64, TAG_COUNT = 1000, ACK_TAG = TAG_COUNT };

static MPI_Request requests[TAG_COUNT];

static void send_message(const struct workload *w)
{
    MPI_Send(MESSAGE(in));
}

static void receive_message(const struct workload *w)
{
    MPI_Recv(MESSAGE(in), MPI_STATUS_IGNORE);
}

static void wait_for(int index)
{
    MPI_Wait(&requests[index], MPI_STATUS_IGNORE);
}

static void receive_by_test(const struct workload *w)
{
    MPI_Irecv(MESSAGE(in), requests);
    for (int flag = false; !flag;)
        MPI_Test(requests, &flag, MPI_STATUS_IGNORE);
}

static void receive_by_waitany(const struct workload *w)
{
    int index;
    MPI_Irecv(MESSAGE(in), requests);
    MPI_Waitany(1, requests, &index, MPI_STATUS_IGNORE);
}

static void receive_by_probe(const struct workload *w)
{
    MPI_Status status;
    MPI_Probe(w->partner, 0, WORLD, &status);
    receive_message(w);
}

static void receive_by_mprobe(const struct workload *w)
{
    MPI_Message message;
    MPI_Mprobe(w->partner, 0, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(w->in, (int)w->bytes, MPI_BYTE, &message, MPI_STATUS_IGNORE);
}

ROUND_TRIPS(isend_irecv, (MPI_Isend(MESSAGE(in), requests), wait_for(0)),
            (MPI_Irecv(MESSAGE(in), requests), wait_for(0)))
ROUND_TRIPS(start_wait, (MPI_Start(&requests[0]), wait_for(0)),
            (MPI_Start(&requests[1]), wait_for(1)))
ROUND_TRIPS(ssend_recv, MPI_Ssend(MESSAGE(in)), receive_message(w))
ROUND_TRIPS(bsend_recv, MPI_Bsend(MESSAGE(in)), receive_message(w))
ROUND_TRIPS(send_test, send_message(w), receive_by_test(w))
ROUND_TRIPS(send_waitany, send_message(w), receive_by_waitany(w))
ROUND_TRIPS(send_probe, send_message(w), receive_by_probe(w))
ROUND_TRIPS(send_mprobe, send_message(w), receive_by_mprobe(w))
REPEATED(exchange_requests, MPI_Irecv(MESSAGE(out), &requests[0]);
         MPI_Isend(MESSAGE(in), &requests[1]); MPI_Waitall(2, requests, MPI_STATUSES_IGNORE))
REPEATED(exchange_sendrecv, MPI_Sendrecv(w->in, (int)w->bytes, MPI_BYTE, w->partner, 0,
                                         MESSAGE(out), MPI_STATUS_IGNORE))

static bool setup_persistent(struct creek_bench_trial *trial)
{
    const struct workload *w = trial->state;
    setup_pair(trial);
    if (w->partner != NOBODY) {
        MPI_Send_init(MESSAGE(in), &requests[0]);
        MPI_Recv_init(MESSAGE(in), &requests[1]);
    }
    return true;
}

static bool check_persistent(struct creek_bench_trial *trial)
{
    if (((const struct workload *)trial->state)->partner != NOBODY) {
        MPI_Request_free(&requests[0]);
        MPI_Request_free(&requests[1]);
    }
    return check_round_trip(trial);
}

static bool setup_buffered(struct creek_bench_trial *trial)
{
    int size = 2 * ((int)trial->value[BYTES] + MPI_BSEND_OVERHEAD);
    MPI_Buffer_attach(malloc((size_t)size), size);
    return setup_pair(trial);
}

static bool check_buffered(struct creek_bench_trial *trial)
{
    void *buffer;
    int size;
    MPI_Buffer_detach(&buffer, &size);
    free(buffer);
    return check_round_trip(trial);
}

/* One way. The time is per message, and all land in the follower's one buffer. */

static bool setup_window(struct creek_bench_trial *trial)
{
    setup_pair(trial);
    trial->operations = WINDOW;
    return true;
}

static bool setup_tags(struct creek_bench_trial *trial)
{
    setup_pair(trial);
    trial->operations = TAG_COUNT;
    trial->warmup = trial->samples = 1;
    return true;
}

static void pass_ack(const struct workload *w)
{
    if (w->leads)
        MPI_Recv(NULL, 0, MPI_BYTE, w->partner, ACK_TAG, WORLD, MPI_STATUS_IGNORE);
    else
        MPI_Send(NULL, 0, MPI_BYTE, w->partner, ACK_TAG, WORLD);
}

static void run_blocking_window(struct creek_bench_trial *trial)
{
    const struct workload *w = trial->state;
    if (w->partner == NOBODY)
        return;
    for (int index = 0; index < WINDOW; index++)
        (w->leads ? send_message : receive_message)(w);
    pass_ack(w);
}

static void run_nonblocking_window(struct creek_bench_trial *trial)
{
    const struct workload *w = trial->state;
    if (w->partner == NOBODY)
        return;
    for (int index = 0; index < WINDOW; index++) {
        if (w->leads)
            MPI_Isend(MESSAGE(in), &requests[index]);
        else
            MPI_Irecv(MESSAGE(in), &requests[index]);
    }
    MPI_Waitall(WINDOW, requests, MPI_STATUSES_IGNORE);
    pass_ack(w);
}

/* The leader sends tags in rising order. The follower either posts all receives beforehand, or
 * receives after all have arrived. */
static void match_tags(const struct workload *w, bool is_posted, bool is_reversed)
{
    if (w->partner == NOBODY)
        return;
    if (w->leads) {
        if (is_posted)
            pass_ack(w);
        for (int tag = 0; tag < TAG_COUNT; tag++)
            MPI_Send(w->in, (int)w->bytes, MPI_BYTE, w->partner, tag, WORLD);
    } else {
        if (!is_posted)
            MPI_Probe(w->partner, TAG_COUNT - 1, WORLD, MPI_STATUS_IGNORE);
        for (int index = 0; index < TAG_COUNT; index++)
            MPI_Irecv(w->in, (int)w->bytes, MPI_BYTE, w->partner,
                      is_reversed ? TAG_COUNT - 1 - index : index, WORLD, &requests[index]);
        if (is_posted)
            pass_ack(w);
        MPI_Waitall(TAG_COUNT, requests, MPI_STATUSES_IGNORE);
    }
    pass_ack(w);
}

ONCE(posted_in_order, match_tags(w, true, false))
ONCE(posted_reversed, match_tags(w, true, true))
ONCE(unexpected_in_order, match_tags(w, false, false))
ONCE(unexpected_reversed, match_tags(w, false, true))

/* Every second double of the buffer travels: by a vector type, or packed by a loop. */

static MPI_Datatype vector;

static bool setup_vector(struct creek_bench_trial *trial)
{
    const struct workload *w = trial->state;
    setup_pair(trial);
    MPI_Type_vector(w->doubles / 2, 1, 2, MPI_DOUBLE, &vector);
    MPI_Type_commit(&vector);
    return true;
}

static bool check_vector(struct creek_bench_trial *trial)
{
    struct workload *w = trial->state;
    MPI_Type_free(&vector);
    /* The last line's last double stays behind. */
    w->bytes -= 2 * sizeof(double) - 1;
    w->bytes -= w->bytes % 32 - 1;
    return check_round_trip(trial);
}

static void send_by_loop(const struct workload *w)
{
    for (int index = 0; index < w->doubles / 2; index++)
        ((long long *)w->out)[index] = ((const long long *)w->in)[2 * index];
    MPI_Send(w->out, w->doubles / 2, MPI_DOUBLE, w->partner, 0, WORLD);
}

static void receive_by_loop(const struct workload *w)
{
    MPI_Recv(w->out, w->doubles / 2, MPI_DOUBLE, w->partner, 0, WORLD, MPI_STATUS_IGNORE);
    for (int index = 0; index < w->doubles / 2; index++)
        ((long long *)w->in)[2 * index] = ((const long long *)w->out)[index];
}

ROUND_TRIPS(vector_by_loop, send_by_loop(w), receive_by_loop(w))
ROUND_TRIPS(vector_by_type, MPI_Send(w->in, 1, vector, w->partner, 0, WORLD),
            MPI_Recv(w->in, 1, vector, w->partner, 0, WORLD, MPI_STATUS_IGNORE))

const struct creek_bench pair_benchmarks[] = {
    PINGPONG("nonblocking/MPI_Isend", isend_irecv),
    PAIR("persistent/MPI_Start", start_wait, setup_persistent, check_persistent),
    PINGPONG("synchronous/MPI_Ssend", ssend_recv),
    PAIR("buffered/MPI_Bsend", bsend_recv, setup_buffered, check_buffered),
    PINGPONG("polled/MPI_Test", send_test),
    PINGPONG("polled/MPI_Waitany", send_waitany),
    PINGPONG("probe/MPI_Probe", send_probe),
    PINGPONG("probe/MPI_Mprobe", send_mprobe),
    EXCHANGE("exchange/MPI_Isend", exchange_requests),
    EXCHANGE("exchange/MPI_Sendrecv", exchange_sendrecv),
    PAIR("window/MPI_Send", run_blocking_window, setup_window, check_round_trip),
    PAIR("window/MPI_Isend", run_nonblocking_window, setup_window, check_round_trip),
    PAIR("posted/in_order", posted_in_order, setup_tags, check_round_trip),
    PAIR("posted/reversed", posted_reversed, setup_tags, check_round_trip),
    PAIR("unexpected/in_order", unexpected_in_order, setup_tags, check_round_trip),
    PAIR("unexpected/reversed", unexpected_reversed, setup_tags, check_round_trip),
    PAIR("strided/loop", vector_by_loop, setup_vector, check_vector),
    PAIR("strided/MPI_Type_vector", vector_by_type, setup_vector, check_vector),
};
const size_t pair_benchmark_count = COUNT_OF(pair_benchmarks);
