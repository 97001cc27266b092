/* The non-blocking calls of RWTH's RCCE: iRCCE's, with other codes. */
#include "rcce/api/transfer.h"

#undef RCCE_isend
#undef RCCE_isend_test
#undef RCCE_isend_wait
#undef RCCE_isend_push
#undef RCCE_irecv
#undef RCCE_irecv_test
#undef RCCE_irecv_wait
#undef RCCE_irecv_push

static int translate_result(int result)
{
    if (result == iRCCE_PENDING)
        return RCCE_PENDING;
    return result == iRCCE_RESERVED ? RCCE_RESERVED : result;
}

static int push_queue(int ue, enum creek_direction direction)
{
    if (!creek_is_ue(ue))
        return creek_report_error(RCCE_ERROR_ID);
    creek_progress();
    const struct creek_endpoint *endpoint = creek_get_endpoint(CREEK_CHANNEL_RCCE, ue);
    bool is_pending = direction == CREEK_TO ? creek_has_queued_send(endpoint)
                                            : creek_has_queued_receive(endpoint);
    return is_pending ? RCCE_PENDING : RCCE_SUCCESS;
}

int RCCE_isend(char *data, size_t bytes, int destination, RCCE_SEND_REQUEST *request)
{
    CREEK_ENTER();
    return translate_result(creek_transfer_send(data, bytes, destination, request));
}

int RCCE_isend_test(RCCE_SEND_REQUEST *request, int *done)
{
    CREEK_ENTER();
    return translate_result(creek_test_transfer(request, CREEK_TO, done));
}

int RCCE_isend_wait(RCCE_SEND_REQUEST *request)
{
    CREEK_ENTER();
    return creek_wait_transfer(request, CREEK_TO);
}

int RCCE_isend_push(int destination)
{
    CREEK_ENTER();
    return push_queue(destination, CREEK_TO);
}

int RCCE_irecv(char *data, size_t bytes, int source, RCCE_RECV_REQUEST *request)
{
    CREEK_ENTER();
    return translate_result(creek_transfer_receive(data, bytes, source, request));
}

int RCCE_irecv_test(RCCE_RECV_REQUEST *request, int *done)
{
    CREEK_ENTER();
    return translate_result(creek_test_transfer(request, CREEK_FROM, done));
}

int RCCE_irecv_wait(RCCE_RECV_REQUEST *request)
{
    CREEK_ENTER();
    return creek_wait_transfer(request, CREEK_FROM);
}

int RCCE_irecv_push(int source)
{
    CREEK_ENTER();
    return push_queue(source, CREEK_FROM);
}
