/* A core that comes last to every allreduce never has to poll. Between them it only broadcasts, so
 * that it first reads a mailbox line again when its sync word has wrapped. */
#include "tests/check.h"

#include <RCCE.h>

enum { SYNC_WORD_PERIOD = 32, ALLREDUCE_EVERY = 7 };

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    for (int call = 0; call < 3 * SYNC_WORD_PERIOD; call++) {
        int value = call;
        int sum;
        if (call % SYNC_WORD_PERIOD % ALLREDUCE_EVERY != 0) {
            RCCE_bcast((char *)&value, sizeof value, 0, RCCE_COMM_WORLD);
            continue;
        }
        for (int remaining = RCCE_ue() == 0 ? 20000 : 0; remaining != 0; remaining--)
            __asm__ volatile("");
        RCCE_allreduce((char *)&value, (char *)&sum, 1, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD);
        CHECK_EQUAL(sum, 2 * call);
    }
    return RCCE_finalize();
}
