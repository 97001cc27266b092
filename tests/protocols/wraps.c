/* The real code across the wrap of each of its counters. The counters are wound forward by amounts
 * that the lines in the MPBs cannot tell from 0. */
#include "rcce/transport/transport.h"
#include "tests/pattern.h"

#include <iRCCE.h>

#define BYTE_VALUES 256U
#define EPOCH_SHIFT 28

static char data[20000];
static int my_ue;

static void pass_message_from(char *source, int from, int to, size_t bytes)
{
    static uint32_t key;
    key++;
    if (my_ue == from) {
        fill_pattern(source, bytes, key);
        /* The receiver should be waiting, to take anything that looks like a flag. */
        for (int remaining = 20000; remaining != 0; remaining--)
            __asm__ volatile("");
        CHECK_EQUAL(RCCE_send(source, bytes, to), RCCE_SUCCESS);
    } else if (my_ue == to) {
        CHECK_EQUAL(RCCE_recv(data, bytes, from), RCCE_SUCCESS);
        check_pattern(data, bytes, key);
    }
}

static void pass_message(int from, int to, size_t bytes)
{
    pass_message_from(data, from, to, bytes);
}

/* The bytes that travel wrap on the way. */
static void cross_endpoint_counts(uint32_t edge)
{
    static const size_t lengths[] = {4, 500, 0, 1000, 1500, 28, 7};
    struct creek_endpoint *endpoint = &creek_endpoints[CREEK_CHANNEL_RCCE][my_ue == 0];
    uint32_t shift = edge - BYTE_VALUES - (endpoint->sent & -BYTE_VALUES);
    endpoint->sent += shift;
    endpoint->acked += shift;
    for (uint32_t index = 0; index < creek_reservations.count; index++)
        creek_reservations.list[index].first_ack += shift;
    for (uint32_t round = 0; round < BYTE_VALUES / CREEK_PACKET_STEP + 10; round++) {
        pass_message(0, 1, round % 32 == 0 ? sizeof data : lengths[round % COUNT_OF(lengths)]);
        pass_message(1, 0, lengths[round % (COUNT_OF(lengths) - 1)]);
    }
    CHECK(my_ue > 1 || endpoint->sent - edge < 4 * BYTE_VALUES);
}

/* Twice, so that the second message has the flag that the first left in the lines. */
static void restart_line_flags(void)
{
    for (int round = 0; round < 2; round++) {
        creek_flagged_state.last_flag = CREEK_FINAL_LINE_FLAG;
        creek_flagged_state.sole_owner = NULL;
        pass_message(0, 1, 1000);
        CHECK(my_ue != 0 || creek_flagged_state.last_flag == CREEK_FIRST_LINE_FLAG + 1);
        RCCE_barrier(&RCCE_COMM_WORLD);
    }
}

static void advance_stream_flags_to(uint32_t flag)
{
    creek_advance_ring_flag(flag - creek_ring_state.next_flag);
}

static void cross_stream_flags(uint32_t edge)
{
    advance_stream_flags_to(edge - 40);
    pass_message(0, 1, sizeof data);
    CHECK(my_ue != 0 || creek_ring_state.next_flag - edge < sizeof data);
}

/* Shorter streams in between leave most of the first one's flags in the ring. */
static void repeat_stream_flags(uint32_t epoch_count)
{
    uint32_t first = creek_ring_state.next_flag;
    pass_message(0, 1, 3000);
    for (uint32_t epoch = 1; epoch < epoch_count; epoch++) {
        advance_stream_flags_to(first + (epoch << EPOCH_SHIFT));
        pass_message(0, 1, 2200);
    }
    advance_stream_flags_to(first + (epoch_count << EPOCH_SHIFT));
    pass_message(0, 1, 3000);
}

static void post_data_that_looks_like_flags(void)
{
    enum { WORDS = 512, CHUNK_WORDS = CREEK_SMALL_CHUNK_LINES * CREEK_LINE_WORDS };
    static uint32_t forged[WORDS], gathered[WORDS * RCCE_MAXNP];
    for (uint32_t word = 0; word < WORDS; word++)
        forged[word] = creek_ring_state.next_flag + word / CHUNK_WORDS;
    CHECK_EQUAL(RCCE_gather((char *)forged, (char *)gathered, sizeof forged, 1, RCCE_COMM_WORLD),
                RCCE_SUCCESS);
    pass_message(0, 1, 3000);
}

/* A bulk packet fills the pool's last units with `lines`, where the next stream of `bytes` has
 * flags. Its ring begins at the line `ring`. */
static void exchange_data_that_looks_like_flags(uint32_t lines, size_t bytes, uint32_t ring)
{
    static uint32_t forged[CREEK_MPB_BYTES / sizeof(uint32_t)];
    uint32_t chunk_lines =
        bytes > CREEK_LARGE_CHUNKS_FROM_BYTES ? CREEK_LARGE_CHUNK_LINES : CREEK_SMALL_CHUNK_LINES;
    uint32_t first = (creek_layout.pool_lines - lines) / CREEK_UNIT_LINES * CREEK_UNIT_LINES - ring;
    pass_message(0, 1, bytes);
    for (uint32_t word = 0; word < lines * CREEK_LINE_WORDS; word++)
        forged[word] = creek_ring_state.next_flag + (first + word / CREEK_LINE_WORDS) / chunk_lines;
    if (my_ue == 0) {
        struct creek_endpoint *endpoint = &creek_endpoints[CREEK_CHANNEL_RCCE][1];
        iRCCE_SEND_REQUEST request;
        endpoint->is_bidirectional = true;
        endpoint->peer_sends_rtr = endpoint->peer_grants = false;
        iRCCE_isend((char *)forged, (ssize_t)(lines * CREEK_LINE_BYTES), 1, &request);
        CHECK_EQUAL(iRCCE_isend_wait(&request), iRCCE_SUCCESS);
    } else if (my_ue == 1) {
        CHECK_EQUAL(RCCE_recv((char *)forged, lines * CREEK_LINE_BYTES, 0), RCCE_SUCCESS);
    }
    /* From shared memory the sender is slow, so the receiver looks at each flag too early. */
    pass_message_from((char *)RCCE_shmalloc(bytes), 0, 1, bytes);
}

static void exchange_data_over_each_ring(void)
{
    enum { SMALL_CHUNK_STREAM_BYTES = 8000, HELD_BYTES = 8000 };
    static char held[HELD_BYTES];
    iRCCE_SEND_REQUEST request;
    exchange_data_that_looks_like_flags(9, SMALL_CHUNK_STREAM_BYTES, 0);
    exchange_data_that_looks_like_flags(creek_layout.pool_lines - 1, SMALL_CHUNK_STREAM_BYTES, 0);
    exchange_data_that_looks_like_flags(creek_layout.pool_lines - 1, sizeof data, 0);

    /* A send to itself keeps the first half of each UE's pool reserved. */
    creek_ring_state.is_contended = true;
    iRCCE_isend(held, sizeof held, my_ue, &request);
    exchange_data_that_looks_like_flags(9, SMALL_CHUNK_STREAM_BYTES,
                                        (uint32_t)creek_count_pool_units() / 2 * CREEK_UNIT_LINES);
    CHECK_EQUAL(iRCCE_srecv(held, sizeof held, my_ue), iRCCE_SUCCESS);
    CHECK_EQUAL(iRCCE_isend_wait(&request), iRCCE_SUCCESS);
    creek_ring_state.is_contended = false;
}

/* The data of large chunks lies where the next small ones have their flags: in the sender's pool,
 * and in that of a far receiver. */
static void stream_data_that_looks_like_flags(int target_ue)
{
    enum { CHUNKS = 64, CHUNK_WORDS = CREEK_LARGE_CHUNK_LINES * CREEK_LINE_WORDS - 1 };
    static uint32_t forged[CHUNKS][CHUNK_WORDS];
    int other = target_ue == 0 ? RCCE_num_ues() - 1 : 0;
    pass_message(target_ue, other, 4000);
    uint32_t flag = creek_ring_state.next_flag + (target_ue == 0 ? CHUNKS : 0);
    RCCE_bcast((char *)&flag, sizeof flag, target_ue, RCCE_COMM_WORLD);
    for (uint32_t chunk = 0; chunk < CHUNKS; chunk++)
        for (uint32_t word = 0; word < CHUNK_WORDS; word++)
            forged[chunk][word] =
                flag + (chunk % CREEK_MAX_LARGE_CHUNKS * (CHUNK_WORDS + 1) + word) /
                           (CREEK_SMALL_CHUNK_LINES * CREEK_LINE_WORDS);
    if (my_ue == 0)
        CHECK_EQUAL(RCCE_send((char *)forged, sizeof forged, RCCE_num_ues() - 1), RCCE_SUCCESS);
    else if (my_ue == RCCE_num_ues() - 1)
        CHECK_EQUAL(RCCE_recv((char *)forged, sizeof forged, 0), RCCE_SUCCESS);
    pass_message(target_ue, other, 4000);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    my_ue = RCCE_ue();
    restart_line_flags();
    cross_stream_flags(CREEK_MARK_HALF_REMOTE);
    cross_stream_flags(CREEK_MARK_REMOTE);
    cross_stream_flags(0);
    repeat_stream_flags(CREEK_MARK_HALF_REMOTE >> EPOCH_SHIFT);
    repeat_stream_flags(CREEK_MARK_REMOTE >> EPOCH_SHIFT);
    repeat_stream_flags(2 * (CREEK_MARK_REMOTE >> EPOCH_SHIFT));
    post_data_that_looks_like_flags();
    exchange_data_over_each_ring();
    stream_data_that_looks_like_flags(0);
    stream_data_that_looks_like_flags(RCCE_num_ues() - 1);
    cross_endpoint_counts(0x80000000U);
    cross_endpoint_counts(0);
    return RCCE_finalize();
}
