/* A far sender finds a buffer grant that was sent after its last poll of the mailbox. */
#include "rcce/transport/transport.h"
#include "tests/check.h"

#include <RCCE.h>

static void delay_for(int rounds)
{
    for (; rounds != 0; rounds--)
        __asm__ volatile("");
}

int main(int argc, char **argv)
{
    static char data[500];
    RCCE_init(&argc, &argv);
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (RCCE_ue() == 0) {
        struct creek_endpoint *endpoint = &creek_endpoints[CREEK_CHANNEL_RCCE][1];
        creek_poll_header(endpoint);
        CHECK_EQUAL(endpoint->acked, endpoint->sent);
        delay_for(20000);
        CHECK_EQUAL(RCCE_send(data, sizeof data, 1), RCCE_SUCCESS);
    } else {
        delay_for(5000);
        CHECK_EQUAL(RCCE_recv(data, sizeof data, 0), RCCE_SUCCESS);
        CHECK_EQUAL(creek_endpoints[CREEK_CHANNEL_RCCE][0].last_header & CREEK_PROTOCOL_MASK,
                    CREEK_PROTOCOL_SPLIT);
    }
    return RCCE_finalize();
}
