/* A test for a long message must not wait for a sender that is outside the library, and any receive
 * may follow it. Two cores. */
#include "tests/pattern.h"

#include <iRCCE.h>

#define BYTES 30000

struct rounds {
    int paused, tested;
};

static void send_with_pause(char *data, volatile struct rounds *last_round, int round)
{
    iRCCE_SEND_REQUEST request;
    fill_pattern(data, BYTES, (uint32_t)round);
    iRCCE_isend(data, BYTES, 1, &request);
    last_round->paused = round;
    while (last_round->tested != round)
        continue;
    CHECK_EQUAL(iRCCE_isend_wait(&request), iRCCE_SUCCESS);
}

static void receive_after_test(char *data, volatile struct rounds *last_round, int round)
{
    int received = 1;
    t_vcharp copy;
    data[0] = 0;
    while (last_round->paused != round)
        continue;
    for (int call = 0; call < 3; call++) {
        CHECK_EQUAL(RCCE_recv_test(data, BYTES, 0, &received), RCCE_SUCCESS);
        CHECK(!received && data[0] == 0);
    }
    CHECK_EQUAL(RCCE_recv_probe(0, &received, &copy), RCCE_SUCCESS);
    CHECK(!received);
    CHECK_EQUAL(RCCE_recv_probe(0, NULL, NULL), RCCE_SUCCESS);
    last_round->tested = round;

    if (round == 1)
        CHECK_EQUAL(RCCE_recv(data, BYTES, 0), RCCE_SUCCESS);
    else if (round == 2)
        CHECK_EQUAL(iRCCE_srecv(data, iRCCE_ANY_LENGTH, iRCCE_ANY_SOURCE), iRCCE_SUCCESS);
    while (round == 3 && !received)
        CHECK_EQUAL(iRCCE_srecv_test(data, BYTES, iRCCE_ANY_SOURCE, &received), iRCCE_SUCCESS);
    check_pattern(data, BYTES, (uint32_t)round);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    volatile struct rounds *last_round =
        (volatile struct rounds *)RCCE_shmalloc(sizeof *last_round);
    last_round->paused = last_round->tested = 0;
    char *data = allocate_guarded(BYTES, 1);
    for (int round = 1; round <= 3; round++) {
        RCCE_barrier(&RCCE_COMM_WORLD);
        if (RCCE_ue() == 0)
            send_with_pause(data, last_round, round);
        else
            receive_after_test(data, last_round, round);
    }
    free_guarded(data, BYTES, 1);
    return RCCE_finalize();
}
