/* Blocking messages of each length and alignment, up to the argument, between the first and last
 * UE. */
#include "tests/pattern.h"

#include <RCCE.h>
#include <unistd.h>

static int my_ue, peer;

static void pass_message(size_t bytes, size_t offset, int sender)
{
    static uint32_t key;
    offset = my_ue == sender ? offset : offset * 3 % 32;
    char *data = allocate_guarded(bytes, offset);
    key++;
    if (my_ue == sender) {
        fill_pattern(data, bytes, key);
        CHECK_EQUAL(RCCE_send(data, bytes, peer), RCCE_SUCCESS);
    } else {
        CHECK_EQUAL(RCCE_recv(data, bytes, peer), RCCE_SUCCESS);
    }
    check_pattern(data, bytes, key);
    free_guarded(data, bytes, offset);
}

static void check_lengths(size_t longest)
{
    int last = RCCE_num_ues() - 1;
    static const size_t edges[] = {527, 528, 529, 1031, 1032, 1033, 1056, 2048, 4095, 8192, 20001};
    for (size_t bytes = 0; bytes <= 130; bytes++) {
        pass_message(bytes, bytes % 7, 0);
        pass_message(bytes, bytes % 5, bytes % 3 == 0 ? 0 : last);
    }
    for (size_t edge = 0; edge < COUNT_OF(edges); edge++) {
        pass_message(edges[edge], 0, 0);
        pass_message(edges[edge], edge + 1, last);
    }
    pass_message(longest, 0, 0);
    pass_message(longest - 3, 5, last);
    pass_message(longest - 64, 4, 0);
}

/* The first way finds its receiver long waiting, and the way back one that has just arrived. */
static void echo_message(size_t bytes, size_t capacity)
{
    int expected_result = capacity == bytes ? RCCE_SUCCESS : RCCE_ERROR_MESSAGE_LENGTH;
    char *out = allocate_guarded(bytes, bytes % 8);
    char *in = allocate_guarded(capacity, bytes % 3);
    if (my_ue == 0) {
        fill_pattern(out, bytes, bytes);
        CHECK_EQUAL(RCCE_send(out, bytes, peer), RCCE_SUCCESS);
    }
    CHECK_EQUAL(RCCE_recv(in, capacity, peer), expected_result);
    if (my_ue != 0)
        CHECK_EQUAL(RCCE_send(in, bytes, peer), RCCE_SUCCESS);
    check_pattern(in, bytes, bytes);
    free_guarded(in, capacity, bytes % 3);
    free_guarded(out, bytes, bytes % 8);
}

/* Around the limits of paired packets, every length of a stream's tail, and where streams widen. */
static void check_echoes(void)
{
    static const size_t ranges[][2] = {{195, 265},   {520, 535},     {1028, 1045},
                                       {1995, 2190}, {14355, 14357}, {15259, 15266}};
    for (size_t range = 0; range < COUNT_OF(ranges); range++)
        for (size_t bytes = ranges[range][0]; bytes <= ranges[range][1]; bytes++)
            echo_message(bytes, bytes);
    for (size_t bytes = 7; bytes < 3000; bytes = bytes * 3 + 1) {
        echo_message(bytes, bytes + 200);
        echo_message(bytes, 5000);
    }
}

static void check_send_waits_for_receive(size_t bytes)
{
    static char data[3000];
    double entered = 0;
    if (my_ue == 0) {
        RCCE_send(data, bytes, peer);
        double returned = RCCE_wtime();
        RCCE_recv((char *)&entered, sizeof entered, peer);
        CHECK(returned >= entered);
    } else {
        usleep(500);
        entered = RCCE_wtime();
        RCCE_recv(data, bytes, peer);
        RCCE_send((char *)&entered, sizeof entered, peer);
    }
}

static void check_recv_test_finds_each_message(void)
{
    static char data[5000];
    for (size_t bytes = 5; bytes <= sizeof data; bytes *= 10) {
        int received = 1;
        if (my_ue == 0) {
            RCCE_recv(NULL, 0, peer);
            fill_pattern(data, bytes, bytes);
            RCCE_send(data, bytes, peer);
            continue;
        }
        CHECK_EQUAL(RCCE_recv_test(data, bytes, peer, &received), RCCE_SUCCESS);
        CHECK_EQUAL(received, 0);
        RCCE_send(NULL, 0, peer);
        while (!received)
            CHECK_EQUAL(RCCE_recv_test(data, bytes, peer, &received), RCCE_SUCCESS);
        check_pattern(data, bytes, bytes);
    }
}

/* Enough to wrap the sequence bytes many times and the tags once. */
static void check_counter_wrap(void)
{
    for (int round = 0; round < 2100; round++) {
        int values[20] = {[0] = round, [19] = -round};
        if (my_ue == 0) {
            RCCE_send((char *)values, sizeof values, peer);
        } else {
            RCCE_recv((char *)values, sizeof values, peer);
            CHECK(values[0] == round && values[19] == -round);
        }
    }
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(argc, 2);
    my_ue = RCCE_ue();
    peer = RCCE_num_ues() - 1 - my_ue;
    if (my_ue == 0 || peer == 0) {
        check_lengths(strtoul(argv[1], NULL, 10));
        check_echoes();
        for (size_t bytes = 3; bytes <= 3000; bytes *= 10)
            check_send_waits_for_receive(bytes);
        check_send_waits_for_receive(0);
        check_recv_test_finds_each_message();
        check_counter_wrap();
    }
    return 0;
}
