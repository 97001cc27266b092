/* The non-blocking calls under RWTH's names and codes. Two cores. */
#include "tests/check.h"

#include <RCCE.h>

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int my_ue = RCCE_ue();
    int sent[2] = {my_ue, my_ue + 10};
    int received[2];
    int done = 1;
    RCCE_SEND_REQUEST sends[2];
    RCCE_RECV_REQUEST receives[2];

    CHECK_EQUAL(RCCE_irecv((char *)&received[0], sizeof(int), 1 - my_ue, &receives[0]),
                RCCE_PENDING);
    CHECK_EQUAL(RCCE_irecv((char *)&received[1], sizeof(int), 1 - my_ue, &receives[1]),
                RCCE_RESERVED);
    CHECK(RCCE_irecv_test(&receives[0], &done) == RCCE_PENDING && !done);
    CHECK_EQUAL(RCCE_irecv_push(1 - my_ue), RCCE_PENDING);
    RCCE_barrier(&RCCE_COMM_WORLD);
    RCCE_isend((char *)&sent[0], sizeof(int), 1 - my_ue, &sends[0]);
    RCCE_isend((char *)&sent[1], sizeof(int), 1 - my_ue, &sends[1]);
    CHECK_EQUAL(RCCE_isend_wait(&sends[1]), RCCE_SUCCESS);
    CHECK(RCCE_isend_test(&sends[0], &done) == RCCE_SUCCESS && done);
    CHECK_EQUAL(RCCE_isend_push(1 - my_ue), RCCE_SUCCESS);
    CHECK_EQUAL(RCCE_irecv_wait(&receives[1]), RCCE_SUCCESS);
    CHECK(received[0] == 1 - my_ue && received[1] == 11 - my_ue);

    if (my_ue == 0)
        CHECK_EQUAL(RCCE_send_mcast((char *)sent, sizeof sent), RCCE_SUCCESS);
    else
        CHECK_EQUAL(RCCE_recv_mcast((char *)sent, sizeof sent, 0), RCCE_SUCCESS);
    CHECK_EQUAL(sent[1], 10);
    return RCCE_finalize();
}
