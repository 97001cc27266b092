#include "rcce/api/transfer.h"

#define ANY_LENGTH (-1)

const int iRCCE_ANY_LENGTH = ANY_LENGTH;
const int iRCCE_ANY_SOURCE = CREEK_ANY_PEER;

static_assert((size_t)ANY_LENGTH == CREEK_ANY_LENGTH, "a cast turns one into the other");

int iRCCE_init(void)
{
    CREEK_ENTER();
    if (RCCE_NP == 0)
        return creek_report_error(RCCE_ERROR_COMM_INITIALIZED);
    creek_barrier(&creek_world_group);
    return iRCCE_SUCCESS;
}

/* Below `minimum`, iRCCE's calls succeed and do nothing. */
static int start_send(char *data, ssize_t bytes, ssize_t minimum, int destination,
                      iRCCE_SEND_REQUEST *request)
{
    if (bytes < minimum)
        return creek_skip_transfer(request, destination, iRCCE_SUCCESS);
    return creek_transfer_send(data, (size_t)bytes, destination, request);
}

static int start_receive(char *data, ssize_t bytes, ssize_t minimum, int source,
                         iRCCE_RECV_REQUEST *request)
{
    if (bytes < minimum && bytes != ANY_LENGTH)
        return creek_skip_transfer(request, source, iRCCE_SUCCESS);
    return creek_transfer_receive(data, (size_t)bytes, source, request);
}

CREEK_HOT_CODE int iRCCE_isend(char *data, ssize_t bytes, int destination,
                               iRCCE_SEND_REQUEST *request)
{
    CREEK_ENTER();
    return start_send(data, bytes, 1, destination, request);
}

int iRCCE_issend(char *data, ssize_t bytes, int destination, iRCCE_SEND_REQUEST *request)
{
    CREEK_ENTER();
    return start_send(data, bytes, 0, destination, request);
}

int iRCCE_ssend(char *data, ssize_t bytes, int destination)
{
    CREEK_ENTER();
    return bytes < 0 ? iRCCE_SUCCESS : creek_send_blocking(data, (size_t)bytes, destination);
}

CREEK_HOT_CODE int iRCCE_irecv(char *data, ssize_t bytes, int source, iRCCE_RECV_REQUEST *request)
{
    CREEK_ENTER();
    return start_receive(data, bytes, 1, source, request);
}

int iRCCE_isrecv(char *data, ssize_t bytes, int source, iRCCE_RECV_REQUEST *request)
{
    CREEK_ENTER();
    return start_receive(data, bytes, 0, source, request);
}

int iRCCE_srecv(char *data, ssize_t bytes, int source)
{
    CREEK_ENTER();
    return bytes < ANY_LENGTH ? iRCCE_SUCCESS : creek_receive_blocking(data, (size_t)bytes, source);
}

static int probe_source(int source, bool is_blocking, int *sender, int *found)
{
    if (found != NULL)
        *found = 0;
    if (!creek_is_source(source))
        return creek_report_error(RCCE_ERROR_ID);
    const struct creek_endpoint *endpoint =
        is_blocking ? creek_wait_for_message(source) : creek_find_message(source, 1);
    if (endpoint == NULL)
        return iRCCE_SUCCESS;
    creek_record_receive(creek_get_peer(endpoint), creek_get_message_length(endpoint), SIZE_MAX);
    if (sender != NULL)
        *sender = creek_get_peer(endpoint);
    if (found != NULL)
        *found = 1;
    return iRCCE_SUCCESS;
}

int iRCCE_probe(int source, int *sender)
{
    CREEK_ENTER();
    return probe_source(source, true, sender, NULL);
}

int iRCCE_iprobe(int source, int *sender, int *found)
{
    CREEK_ENTER();
    return probe_source(source, false, sender, found);
}

int iRCCE_srecv_test(char *data, ssize_t bytes, int source, int *received)
{
    CREEK_ENTER();
    int found;
    int result = probe_source(source, false, &source, &found);
    found = found && creek_is_receivable(creek_get_endpoint(CREEK_CHANNEL_RCCE, source));
    if (received != NULL)
        *received = found;
    return found ? start_receive(data, bytes, 0, source, NULL) : result;
}

int iRCCE_get_dest(iRCCE_SEND_REQUEST *request)
{
    return request != NULL ? request->dest : iRCCE_ERROR;
}

int iRCCE_get_source(iRCCE_RECV_REQUEST *request)
{
    return request != NULL ? request->source : creek_transfers.recent_source;
}

int iRCCE_get_length(void)
{
    return (int)creek_transfers.recent_length;
}

int iRCCE_get_size(iRCCE_SEND_REQUEST *send_request, iRCCE_RECV_REQUEST *receive_request)
{
    const struct creek_transfer *request = send_request != NULL ? send_request : receive_request;
    return request != NULL ? (int)request->size : iRCCE_get_length();
}

int iRCCE_get_status(iRCCE_SEND_REQUEST *send_request, iRCCE_RECV_REQUEST *receive_request)
{
    struct creek_transfer *request = send_request != NULL ? send_request : receive_request;
    return request != NULL ? creek_get_transfer_status(request) : iRCCE_ERROR;
}
