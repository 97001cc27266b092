/* Rarely used corners of RCCE's and iRCCE's messages: UE 0 sends, and UE 1 receives. */
#include "rcce/transport/transport.h"
#include "tests/pattern.h"

#include <iRCCE.h>
#include <unistd.h>

#define OK(call) CHECK_EQUAL(call, RCCE_SUCCESS)

static const size_t lengths[] = {8, 64, 1001, 4096, 20000};
static char data[20000];
static int my_ue;

/* A probe shows all of the message, and a cancel drops one of any length. */
static void probe_and_drop(size_t length, bool is_blocking)
{
    if (my_ue == 0) {
        iRCCE_SEND_REQUEST request;
        fill_pattern(data, length, length);
        iRCCE_isend(data, (ssize_t)length, 1, is_blocking ? NULL : &request);
        OK(iRCCE_isend_wait(NULL));
        return;
    }
    t_vcharp copy;
    for (int found = is_blocking ? 1 : 0; !found;)
        OK(RCCE_recv_probe(0, &found, &copy));
    if (is_blocking)
        OK(RCCE_recv_probe(0, NULL, &copy));
    OK(RCCE_recv_cancel(SIZE_MAX, 0));
    check_pattern((const char *)copy, length, length);
}

static void pass_with_single_precision(size_t length, size_t offset)
{
    static const uint16_t single_precision = 0x007F;
    static const uint16_t extended_precision = 0x037F;
    if (my_ue == 0) {
        fill_pattern(data + offset, length - offset, 1);
        __asm__ volatile("fldcw %0" ::"m"(single_precision));
        OK(RCCE_send(data + offset, length - offset, 1));
        __asm__ volatile("fldcw %0" ::"m"(extended_precision));
    } else {
        OK(RCCE_recv(data, length - offset, 0));
        check_pattern(data, length - offset, 1);
    }
}

static void cancel_retrying_send(void)
{
    const struct creek_endpoint *endpoint = creek_get_endpoint(CREEK_CHANNEL_RCCE, 1);
    iRCCE_SEND_REQUEST request;
    int cancelled;
    OK(RCCE_barrier(&RCCE_COMM_WORLD));
    if (my_ue != 0)
        return;
    CHECK(creek_acquire_pool(true));
    CHECK_EQUAL(iRCCE_isend(data, sizeof data, 1, &request), iRCCE_PENDING);
    while (endpoint->retry_count == 0)
        iRCCE_isend_push();
    OK(iRCCE_isend_cancel(&request, &cancelled));
    CHECK(cancelled && endpoint->retry_count == 0 && !creek_ring_state.is_contended);
    creek_return_pool();
}

/* A request may join lists before it starts, and may be in several. */
static void finish_lists_out_of_order(void)
{
    enum { COUNT = 20 };
    static iRCCE_RECV_REQUEST requests[COUNT];
    static int values[COUNT];
    iRCCE_WAIT_LIST lists[2];
    iRCCE_RECV_REQUEST *finished;
    for (int index = 0; my_ue == 0 && index < COUNT; index++) {
        OK(RCCE_recv(data, 1, 1));
        OK(RCCE_send((char *)&index, sizeof index, 1));
    }
    if (my_ue == 0)
        return;
    for (int list = 0; list < 2; list++) {
        iRCCE_init_wait_list(&lists[list]);
        for (int index = COUNT - 1; index >= 0; index--)
            iRCCE_add_recv_to_wait_list(&lists[list], &requests[index]);
    }
    CHECK_EQUAL(iRCCE_test_any(&lists[0], NULL, &finished), iRCCE_PENDING);
    for (int index = 0; index < COUNT; index++)
        iRCCE_irecv((char *)&values[index], sizeof *values, 0, &requests[index]);
    CHECK(requests[0].next == &requests[1] && requests[0].nbytes == sizeof *values &&
          !requests[0].started && requests[0].label == 0);
    CHECK_EQUAL(iRCCE_test_all(&lists[1], NULL), iRCCE_PENDING);
    for (int index = 0; index < COUNT; index++) {
        OK(RCCE_send(data, 1, 0));
        OK(iRCCE_wait_any(&lists[0], NULL, &finished));
        CHECK(finished == &requests[index] && values[index] == index);
    }
    OK(iRCCE_test_all(&lists[1], NULL));
    CHECK(lists[0].first == NULL && lists[1].first == NULL);
}

/* iRCCE's barriers never read its queues, so programs let unmatched receives go out of scope. */
static void abandon_receive(void)
{
    static iRCCE_RECV_REQUEST request;
    OK(RCCE_barrier(&RCCE_COMM_WORLD));
    iRCCE_irecv(data, 32, 1 - my_ue, &request);
    memset(&request, 0x55, sizeof request);
    if (my_ue == 1)
        usleep(2000);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    my_ue = RCCE_ue();
    for (size_t index = 0; index < COUNT_OF(lengths); index++) {
        probe_and_drop(lengths[index], true);
        probe_and_drop(lengths[index], false);
        pass_with_single_precision(lengths[index], 0);
        pass_with_single_precision(lengths[index], 3);
    }
    cancel_retrying_send();
    finish_lists_out_of_order();
    abandon_receive();
    return RCCE_finalize();
}
