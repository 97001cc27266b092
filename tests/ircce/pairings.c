/* Every form of send with every form of receive, at a length for each protocol. Two cores. */
#include "tests/pattern.h"

#include <iRCCE.h>

enum { SEND_FORMS = 6, RECEIVE_FORMS = 10 };

static void send_by_call(int form, char *data, size_t bytes)
{
    iRCCE_SEND_REQUEST request;
    ssize_t length = (ssize_t)bytes;
    int done = 0;
    switch (form) {
    case 0:
        CHECK_EQUAL(RCCE_send_pipe(data, bytes, 1), RCCE_SUCCESS);
        break;
    case 1:
        CHECK_EQUAL(iRCCE_ssend(data, length, 1), iRCCE_SUCCESS);
        break;
    case 2:
        CHECK_EQUAL(iRCCE_isend(data, length, 1, NULL), iRCCE_SUCCESS);
        break;
    case 3:
        iRCCE_isend(data, length, 1, &request);
        CHECK_EQUAL(iRCCE_isend_wait(&request), iRCCE_SUCCESS);
        CHECK_EQUAL(iRCCE_get_dest(&request), 1);
        break;
    case 4:
        iRCCE_issend(data, length, 1, &request);
        while (!done)
            iRCCE_isend_test(&request, &done);
        break;
    default:
        CHECK_EQUAL(RCCE_send_tagged(data, bytes, 1, &bytes, sizeof bytes), RCCE_SUCCESS);
    }
}

static void receive_by_call(int form, char *data, size_t bytes, bool is_tagged)
{
    iRCCE_RECV_REQUEST request;
    ssize_t length = (ssize_t)bytes;
    int done = 0;
    int sender = -1;
    size_t tag = 0;
    t_vcharp probed_data;
    switch (form) {
    case 0:
        CHECK_EQUAL(RCCE_recv_pipe(data, bytes, 0), RCCE_SUCCESS);
        break;
    case 1:
        CHECK_EQUAL(iRCCE_srecv(data, iRCCE_ANY_LENGTH, iRCCE_ANY_SOURCE), iRCCE_SUCCESS);
        CHECK(iRCCE_get_length() == length && iRCCE_get_source(NULL) == 0);
        break;
    case 2:
        iRCCE_irecv(data, length, 0, &request);
        CHECK_EQUAL(iRCCE_irecv_wait(&request), iRCCE_SUCCESS);
        break;
    case 3:
        iRCCE_isrecv(data, iRCCE_ANY_LENGTH, iRCCE_ANY_SOURCE, &request);
        while (iRCCE_irecv_test(&request, NULL) != iRCCE_SUCCESS)
            continue;
        CHECK(request.source == 0 && iRCCE_get_size(NULL, &request) == length);
        break;
    case 4:
        while (!done)
            RCCE_recv_test(data, bytes, 0, &done);
        break;
    case 5:
        while (!done)
            iRCCE_srecv_test(data, length, iRCCE_ANY_SOURCE, &done);
        break;
    case 6:
        CHECK_EQUAL(iRCCE_probe(iRCCE_ANY_SOURCE, &sender), iRCCE_SUCCESS);
        CHECK(sender == 0 && iRCCE_get_length() == length);
        CHECK_EQUAL(iRCCE_irecv(data, length, sender, NULL), iRCCE_SUCCESS);
        break;
    case 7:
        CHECK_EQUAL(RCCE_recv_tagged(data, bytes, 0, &tag, sizeof tag), RCCE_SUCCESS);
        CHECK(!is_tagged || tag == bytes);
        break;
    case 8:
        while (!done)
            RCCE_recv_probe_tagged(0, &done, &probed_data, &tag, sizeof tag);
        CHECK(!is_tagged || tag == bytes);
        CHECK_EQUAL(RCCE_recv(data, bytes, 0), RCCE_SUCCESS);
        CHECK(memcmp(data, (const char *)probed_data, bytes < 1024 ? bytes : 1024) == 0);
        break;
    default:
        iRCCE_irecv(data, length, iRCCE_ANY_SOURCE, &request);
        CHECK_EQUAL(iRCCE_irecv_wait(NULL), iRCCE_SUCCESS);
    }
}

int main(int argc, char **argv)
{
    static const size_t lengths[] = {5, 100, 1000, 7001};
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(iRCCE_init(), iRCCE_SUCCESS);
    for (uint32_t key = 0; key < SEND_FORMS * RECEIVE_FORMS * COUNT_OF(lengths); key++) {
        size_t bytes = lengths[key % COUNT_OF(lengths)];
        int pairing = (int)(key / COUNT_OF(lengths));
        char *data = allocate_guarded(bytes, key % 3);
        if (RCCE_ue() == 0) {
            fill_pattern(data, bytes, key);
            send_by_call(pairing % SEND_FORMS, data, bytes);
        } else {
            receive_by_call(pairing / SEND_FORMS, data, bytes,
                            pairing % SEND_FORMS == SEND_FORMS - 1);
            check_pattern(data, bytes, key);
        }
        free_guarded(data, bytes, key % 3);
    }
    return RCCE_finalize();
}
