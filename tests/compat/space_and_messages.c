/* The program's MPB space is disjoint from the lines that messages and collectives use. */
#include "tests/pattern.h"

#include <iRCCE_lib.h>

#define LONGEST 20000

static char outgoing[LONGEST], incoming[LONGEST];
static int my_ue, left, right;

static void exchange_messages(size_t bytes)
{
    iRCCE_SEND_REQUEST send;
    fill_pattern(outgoing, bytes, (uint32_t)my_ue);
    iRCCE_isend(outgoing, (ssize_t)bytes, right, &send);
    CHECK_EQUAL(iRCCE_srecv(incoming, (ssize_t)bytes, left), RCCE_SUCCESS);
    iRCCE_isend_wait(&send);
    check_pattern(incoming, bytes, (uint32_t)left);
    RCCE_bcast(outgoing, bytes, 1, RCCE_COMM_WORLD);
    check_pattern(outgoing, bytes, 1);
}

/* UE 0's send completes only if its waits for the flag and for the lock make progress. */
static void test_waits_make_progress(RCCE_FLAG *answered)
{
    iRCCE_SEND_REQUEST send;
    if (my_ue == 0) {
        iRCCE_isend(outgoing, LONGEST, 1, &send);
        RCCE_wait_until(*answered, RCCE_FLAG_SET);
        iRCCE_isend_wait(&send);
        iRCCE_isend(outgoing, LONGEST, 1, &send);
        RCCE_acquire_lock(1);
        RCCE_release_lock(1);
        iRCCE_isend_wait(&send);
    } else if (my_ue == 1) {
        RCCE_acquire_lock(1);
        iRCCE_srecv(incoming, LONGEST, 0);
        RCCE_flag_write(answered, RCCE_FLAG_SET, 0);
        iRCCE_srecv(incoming, LONGEST, 0);
        RCCE_release_lock(1);
    }
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    my_ue = RCCE_ue();
    left = (my_ue + RCCE_NP - 1) % RCCE_NP;
    right = (my_ue + 1) % RCCE_NP;
    RCCE_FLAG answered;
    RCCE_flag_alloc(&answered);
    int held = RCCE_BUFF_SIZE - RCCE_LINE_SIZE;
    t_vcharp space = iRCCE_malloc((size_t)held);
    fill_pattern(outgoing, (size_t)held, 99);
    CHECK_EQUAL(iRCCE_put(space, (t_vcharp)outgoing, held, my_ue), RCCE_SUCCESS);

    static const size_t lengths[] = {1, 28, 29, 1000, 1100, LONGEST};
    for (size_t index = 0; index < COUNT_OF(lengths); index++)
        exchange_messages(lengths[index]);
    test_waits_make_progress(&answered);

    CHECK_EQUAL(iRCCE_get((t_vcharp)incoming, space, held, right), RCCE_SUCCESS);
    check_pattern(incoming, (size_t)held, 99);
    return RCCE_finalize();
}
