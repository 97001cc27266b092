/* Pending requests: queues, cancelling, wait lists, and their independence. Three cores or more. */
#include "tests/pattern.h"

#include <iRCCE.h>

#define LONG_BYTES 6000
#define PEERS      7

static int my_ue, ue_count;
static char outgoing[PEERS][LONG_BYTES], incoming[PEERS][LONG_BYTES];
static iRCCE_SEND_REQUEST sends[PEERS];
static iRCCE_RECV_REQUEST receives[PEERS];

static void check_queueing_and_cancelling(void)
{
    int flag = -1;
    if (my_ue == 0) {
        CHECK_EQUAL(iRCCE_isend((char *)"a", 1, 1, &sends[0]), iRCCE_PENDING);
        CHECK_EQUAL(iRCCE_isend((char *)"b", 1, 1, &sends[1]), iRCCE_RESERVED);
        CHECK_EQUAL(iRCCE_isend((char *)"c", 1, 1, &sends[2]), iRCCE_RESERVED);
        CHECK_EQUAL(iRCCE_isend((char *)"d", 0, 1, &sends[3]), iRCCE_SUCCESS);
        CHECK_EQUAL(iRCCE_isend((char *)"e", 1, ue_count, &sends[3]), RCCE_ERROR_ID);
        CHECK(iRCCE_isend_cancel(&sends[0], &flag) == iRCCE_PENDING && flag == 0);
        CHECK(iRCCE_isend_cancel(&sends[1], &flag) == iRCCE_SUCCESS && flag == 1);
        CHECK_EQUAL(iRCCE_isend_cancel(&sends[1], NULL), iRCCE_NOT_ENQUEUED);
        CHECK_EQUAL(iRCCE_isend_push(), iRCCE_PENDING);
    }
    if (my_ue == 2) {
        CHECK_EQUAL(iRCCE_irecv(incoming[0], 1, iRCCE_ANY_SOURCE, &receives[0]), iRCCE_PENDING);
        CHECK_EQUAL(iRCCE_irecv(incoming[0], 1, 0, &receives[1]), iRCCE_PENDING);
        CHECK(iRCCE_irecv_cancel(&receives[0], &flag) == iRCCE_SUCCESS && flag == 1);
        CHECK(iRCCE_irecv_cancel(&receives[1], &flag) == iRCCE_SUCCESS && flag == 1);
        CHECK_EQUAL(iRCCE_irecv_push(), iRCCE_SUCCESS);
        CHECK(iRCCE_iprobe(iRCCE_ANY_SOURCE, NULL, &flag) == iRCCE_SUCCESS && flag == 0);
    }
    iRCCE_barrier(NULL);
    if (my_ue == 0)
        CHECK_EQUAL(iRCCE_isend_wait(NULL), iRCCE_SUCCESS);
    if (my_ue == 1) {
        CHECK_EQUAL(RCCE_recv_cancel(1, 0), RCCE_SUCCESS);
        iRCCE_irecv(incoming[0], 2, 0, &receives[0]);
        CHECK_EQUAL(iRCCE_irecv_wait(&receives[0]), RCCE_ERROR_MESSAGE_LENGTH);
        CHECK_EQUAL(incoming[0][0], 'c');
    }
}

/* UEs 1 and 2 post no receive until the end, while their messages fill UE 0's pool. */
static void check_slow_receiver_isolation(size_t bytes)
{
    int last = ue_count - 1;
    for (int ue = 1; ue < last && ue <= 2 && my_ue == 0; ue++) {
        fill_pattern(outgoing[ue], bytes, (uint32_t)ue);
        iRCCE_isend(outgoing[ue], (ssize_t)bytes, ue, &sends[ue]);
    }
    fill_pattern(incoming[0], LONG_BYTES, (uint32_t)my_ue);
    if (my_ue == 0)
        RCCE_send(incoming[0], bytes, last);
    if (my_ue == last) {
        RCCE_recv(incoming[0], bytes, 0);
        check_pattern(incoming[0], bytes, 0);
    }
    CHECK_EQUAL(iRCCE_bcast(incoming[0], LONG_BYTES, 1, RCCE_COMM_WORLD), iRCCE_SUCCESS);
    check_pattern(incoming[0], LONG_BYTES, 1);
    if (my_ue >= 1 && my_ue <= 2 && my_ue < last) {
        RCCE_recv(incoming[0], bytes, 0);
        check_pattern(incoming[0], bytes, (uint32_t)my_ue);
    }
    CHECK_EQUAL(iRCCE_isend_wait(NULL), iRCCE_SUCCESS);
}

/* Exchanges `bytes` with this UE and up to six others; `completion_method` selects the call that
 * drains the list. */
static void exchange_messages(size_t bytes, int completion_method)
{
    int peers = ue_count < PEERS ? ue_count : PEERS;
    iRCCE_WAIT_LIST list;
    iRCCE_init_wait_list(&list);
    for (int step = 0; step < peers; step++) {
        fill_pattern(outgoing[step], bytes, (uint32_t)(my_ue * 7 + step));
        iRCCE_isend(outgoing[step], (ssize_t)bytes, (my_ue + step) % ue_count, &sends[step]);
        iRCCE_irecv(incoming[step], (ssize_t)bytes, (my_ue + ue_count - step) % ue_count,
                    &receives[step]);
        iRCCE_add_to_wait_list(&list, &sends[step], &receives[step]);
    }
    for (int done = 0; completion_method == 0 && !done;)
        iRCCE_test_all(&list, &done);
    if (completion_method == 1)
        CHECK_EQUAL(iRCCE_wait_all(&list), iRCCE_SUCCESS);
    for (int remaining = 2 * peers; completion_method >= 2 && remaining > 0;) {
        iRCCE_SEND_REQUEST *send;
        iRCCE_RECV_REQUEST *receive;
        int result =
            (completion_method == 2 ? iRCCE_wait_any : iRCCE_test_any)(&list, &send, &receive);
        CHECK_EQUAL((send != NULL) + (receive != NULL), result == iRCCE_SUCCESS);
        CHECK(result != iRCCE_SUCCESS || iRCCE_get_status(send, receive) == iRCCE_SUCCESS);
        remaining -= result == iRCCE_SUCCESS;
    }
    CHECK(list.first == NULL);
    for (int step = 0; step < peers; step++)
        check_pattern(incoming[step], bytes,
                      (uint32_t)((my_ue + ue_count - step) % ue_count * 7 + step));
}

static void check_wildcard_order(void)
{
    int expected[RCCE_MAXNP] = {0};
    for (int round = 0; round < 3 && my_ue != 0; round++)
        RCCE_send((char *)&round, sizeof round, 0);
    for (int remaining = 3 * (ue_count - 1), round; remaining > 0 && my_ue == 0; remaining--) {
        iRCCE_srecv((char *)&round, sizeof round, iRCCE_ANY_SOURCE);
        CHECK_EQUAL(round, expected[iRCCE_get_source(NULL)]++);
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
}

static void check_multicasts(void)
{
    fill_pattern(incoming[0], 3000, (uint32_t)my_ue);
    if (my_ue == 2)
        CHECK_EQUAL(iRCCE_msend(incoming[0], 3000), iRCCE_SUCCESS);
    else if (my_ue == 1)
        CHECK_EQUAL(RCCE_recv_mcast(incoming[0], 3000, 2), RCCE_SUCCESS);
    else
        CHECK_EQUAL(iRCCE_mrecv(incoming[0], iRCCE_ANY_LENGTH, iRCCE_ANY_SOURCE), iRCCE_SUCCESS);
    CHECK(iRCCE_get_source(NULL) == 2 && iRCCE_get_length() == 3000);
    check_pattern(incoming[0], 3000, 2);
    int value = my_ue;
    CHECK_EQUAL(iRCCE_mcast((char *)&value, sizeof value, 1), iRCCE_SUCCESS);
    CHECK_EQUAL(value, 1);
}

int main(int argc, char **argv)
{
    static const size_t lengths[] = {20, 300, 1000, LONG_BYTES};
    RCCE_init(&argc, &argv);
    iRCCE_init();
    my_ue = RCCE_ue();
    ue_count = RCCE_num_ues();
    check_queueing_and_cancelling();
    for (int index = 0; index < (int)COUNT_OF(lengths); index++) {
        check_slow_receiver_isolation(lengths[index]);
        exchange_messages(lengths[index], index);
    }
    check_wildcard_order();
    check_multicasts();
    return RCCE_finalize();
}
