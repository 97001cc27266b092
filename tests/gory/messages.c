/* The gory send and receive, between UEs 2k and 2k + 1. */
#include "tests/pattern.h"

#include <RCCE.h>

#define CHUNK 256

static int peer;
static t_vcharp buffer;
static RCCE_FLAG ready, sent;

static void send_message(size_t bytes)
{
    char *data = allocate_guarded(bytes, 1);
    fill_pattern(data, bytes, bytes);
    CHECK_EQUAL(RCCE_send(data, buffer, CHUNK, &ready, &sent, bytes, peer), RCCE_SUCCESS);
    free_guarded(data, bytes, 1);
}

enum style { INTEL, RWTH, POLLED, RWTH_POLLED, BY_HAND, STYLES };

static void receive_with_get(char *data, size_t bytes)
{
    for (size_t at = 0; at == 0 || at < bytes; at += CHUNK) {
        RCCE_wait_until(sent, RCCE_FLAG_SET);
        RCCE_flag_write(&sent, RCCE_FLAG_UNSET, RCCE_ue());
        RCCE_get((t_vcharp)data + at, buffer, bytes - at < CHUNK ? (int)(bytes - at) : CHUNK, peer);
        RCCE_flag_write(&ready, RCCE_FLAG_SET, peer);
    }
}

static void receive_message(size_t bytes, enum style style)
{
    char *data = allocate_guarded(bytes, 3);
    int received = 0;
    if (style == INTEL)
        CHECK_EQUAL(RCCE_recv(data, buffer, CHUNK, &ready, &sent, bytes, peer), RCCE_SUCCESS);
    if (style == RWTH)
        CHECK_EQUAL(RCCE_recv(data, buffer, CHUNK, &ready, &sent, bytes, peer, NULL), RCCE_SUCCESS);
    while (style == POLLED && !received)
        RCCE_recv_test(data, buffer, CHUNK, &ready, &sent, bytes, peer, &received);
    while (style == RWTH_POLLED && !received)
        RCCE_recv_test(data, buffer, CHUNK, &ready, &sent, bytes, peer, &received, NULL);
    if (style == BY_HAND)
        receive_with_get(data, bytes);
    check_pattern(data, bytes, bytes);
    free_guarded(data, bytes, 3);
}

static void test_invalid_arguments(void)
{
    char byte = 0;
    int received = 1;
    CHECK_EQUAL(RCCE_recv_test(&byte, buffer, CHUNK, &ready, &sent, 0, peer, &received), 0);
    CHECK(!received);
    CHECK_EQUAL(RCCE_send(&byte, buffer, CHUNK, &ready, &sent, 1, RCCE_ue()), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_send(&byte, buffer, 31, &ready, &sent, 1, peer), RCCE_ERROR_MESSAGE_LENGTH);
    CHECK_EQUAL(RCCE_send(&byte, buffer, 9000, &ready, &sent, 1, peer), RCCE_ERROR_TARGET);
    CHECK_EQUAL(RCCE_recv(&byte, buffer + 4, 32, &ready, &sent, 1, peer), RCCE_ERROR_ALIGNMENT);
    CHECK_EQUAL(RCCE_recv(&byte, buffer, 32, &ready, NULL, 1, peer), RCCE_ERROR_FLAG_UNDEFINED);
}

int main(int argc, char **argv)
{
    static const size_t lengths[] = {0, 1, 31, 32, 33, CHUNK, CHUNK + 1, 3 * CHUNK + 45};
    RCCE_init(&argc, &argv);
    peer = RCCE_ue() ^ 1;
    buffer = RCCE_malloc(CHUNK);
    RCCE_flag_alloc(&ready);
    RCCE_flag_alloc(&sent);
    test_invalid_arguments();
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (enum style style = INTEL; style < STYLES; style++) {
        for (size_t index = 0; index < COUNT_OF(lengths); index++) {
            if (RCCE_ue() > peer)
                receive_message(lengths[index], style);
            send_message(lengths[index]);
            if (RCCE_ue() < peer)
                receive_message(lengths[index], style);
        }
    }
    return RCCE_finalize();
}
