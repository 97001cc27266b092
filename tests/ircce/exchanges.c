/* UEs that send at the same time, whose messages then go as bulk packets (bulk.c). */
#include "arch/address_space.h"
#include "rcce/transport/transport.h"
#include "tests/pattern.h"

#include <iRCCE.h>

#define OK(call) CHECK_EQUAL(call, iRCCE_SUCCESS)

enum { PROBED_BYTES = 1024, NEIGHBOURS = 2 };

static int my_ue, neighbour[NEIGHBOURS];
static uint32_t key;

static uint32_t get_message_key(int sender, int side)
{
    return key * 8 + (uint32_t)(sender * NEIGHBOURS + side);
}

/* Sends to each of `side_count` neighbours, and receives from the opposite one. */
static void exchange_messages(size_t bytes, int side_count)
{
    iRCCE_SEND_REQUEST sends[NEIGHBOURS];
    iRCCE_RECV_REQUEST receives[NEIGHBOURS];
    char *out[NEIGHBOURS];
    char *in[NEIGHBOURS];
    key++;
    for (int side = 0; side < side_count; side++) {
        out[side] = allocate_guarded(bytes, key % 8);
        in[side] = allocate_guarded(bytes, key % 5);
        fill_pattern(out[side], bytes, get_message_key(my_ue, side));
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (int side = 0; side < side_count; side++)
        iRCCE_isend(out[side], (ssize_t)bytes, neighbour[side], &sends[side]);
    for (int side = 0; side < side_count; side++)
        iRCCE_irecv(in[side], (ssize_t)bytes, neighbour[1 - side], &receives[side]);
    for (int side = 0; side < side_count; side++) {
        OK(iRCCE_isend_wait(&sends[side]));
        OK(iRCCE_irecv_wait(&receives[side]));
        check_pattern(in[side], bytes, get_message_key(neighbour[1 - side], side));
        free_guarded(in[side], bytes, key % 5);
        free_guarded(out[side], bytes, key % 8);
    }
}

/* Every remainder of a line: at the shortest length, at half of the pool, and at all of it. */
static void exchange_at_boundaries(int side_count)
{
    size_t pool = creek_layout.pool_lines * CREEK_LINE_BYTES;
    const size_t boundaries[] = {200, pool / 2, pool};
    for (size_t index = 0; index < COUNT_OF(boundaries); index++)
        for (size_t bytes = boundaries[index] - 2; bytes <= boundaries[index] + CREEK_LINE_BYTES;
             bytes++)
            exchange_messages(bytes, side_count);
}

static void receive_by_method(char *data, size_t bytes, int method)
{
    int received = 0;
    t_vcharp probed_data;
    switch (method) {
    case 0:
        OK(RCCE_recv(data, bytes, 0));
        break;
    case 1:
        OK(iRCCE_srecv(data, iRCCE_ANY_LENGTH, iRCCE_ANY_SOURCE));
        CHECK_EQUAL(iRCCE_get_length(), (int)bytes);
        break;
    default:
        OK(RCCE_recv_probe(0, NULL, &probed_data));
        check_pattern((const char *)probed_data, bytes < PROBED_BYTES ? bytes : PROBED_BYTES, key);
        OK(RCCE_recv_test(data, bytes, 0, &received));
        CHECK(received);
    }
}

/* Sends `bytes` in one direction only, although `expects_exchange` may predict an exchange. */
static void send_one_way(size_t bytes, bool expects_exchange, int method)
{
    char *data = allocate_guarded(bytes, 3);
    iRCCE_SEND_REQUEST request;
    key++;
    if (my_ue == 0) {
        struct creek_endpoint *endpoint = &creek_endpoints[CREEK_CHANNEL_RCCE][neighbour[1]];
        endpoint->is_bidirectional = expects_exchange;
        endpoint->peer_sends_rtr = endpoint->peer_grants = false;
        fill_pattern(data, bytes, key);
        iRCCE_isend(data, (ssize_t)bytes, neighbour[1], &request);
        OK(iRCCE_isend_wait(&request));
        CHECK(!endpoint->is_bidirectional);
    } else if (neighbour[0] == 0) {
        receive_by_method(data, bytes, method);
        check_pattern(data, bytes, key);
    }
    free_guarded(data, bytes, 3);
}

/* After contention, requests use half of the pool, with small chunks at any length. */
static void send_with_cache_bypass(void)
{
    static char loopback_data[4000];
    iRCCE_SEND_REQUEST request;
    iRCCE_isend(loopback_data, sizeof loopback_data, my_ue, &request);
    send_one_way(sizeof loopback_data, false, 0);
    OK(iRCCE_srecv(loopback_data, sizeof loopback_data, my_ue));
    OK(iRCCE_isend_wait(&request));
    send_one_way(CREEK_BYPASS_BYTES + 1, false, 0);
}

int main(int argc, char **argv)
{
    static const size_t lengths[] = {200, 217, 1033, 1151, 1152, 1153, 1180, 1300, 4000};
    RCCE_init(&argc, &argv);
    my_ue = RCCE_ue();
    neighbour[0] = (my_ue + 1) % RCCE_num_ues();
    neighbour[1] = (my_ue + RCCE_num_ues() - 1) % RCCE_num_ues();
    for (size_t index = 0; index < COUNT_OF(lengths); index++)
        for (int method = 0; method < 6; method++)
            send_one_way(lengths[index], method % 2 != 0, method / 2);
    exchange_at_boundaries(1);
    exchange_at_boundaries(NEIGHBOURS);
    send_with_cache_bypass();
    return RCCE_finalize();
}
