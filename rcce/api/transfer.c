#include "rcce/api/transfer.h"

static_assert(offsetof(struct creek_transfer, next) ==
                      offsetof(struct creek_message_operation, next) &&
                  offsetof(struct creek_transfer, privbuf) ==
                      offsetof(struct creek_message_operation, data) &&
                  offsetof(struct creek_transfer, size) == sizeof(struct creek_message_operation),
              "a transfer begins with its operation");

struct creek_transfers creek_transfers;

CREEK_IN_REGISTERS static inline void finish_transfer(struct creek_request *request)
{
    struct creek_transfer *transfer = (struct creek_transfer *)request;
    transfer->finished = 1;
    if (__builtin_expect(transfer->observers != NULL, 0))
        creek_transfers.notify(transfer);
}

CREEK_HOT_CODE CREEK_IN_REGISTERS static void complete_receive(struct creek_request *request)
{
    struct creek_transfer *transfer = (struct creek_transfer *)request;
    const struct creek_message_operation *operation = creek_get_operation(transfer);
    transfer->size = operation->received;
    transfer->source = creek_get_peer(operation->endpoint);
    transfer->unreported =
        creek_record_receive(transfer->source, transfer->size, operation->length);
    finish_transfer(request);
}

static const struct creek_request_kind kinds[] = {
    [CREEK_FROM] = CREEK_OPERATION_KIND(complete_receive),
    [CREEK_TO] = CREEK_OPERATION_KIND(finish_transfer)};

bool creek_is_transfer_pending(struct creek_transfer *transfer)
{
    const struct creek_request *request = &creek_get_operation(transfer)->request;
    return request->pending_count == 1 &&
           (uintptr_t)request->kind - (uintptr_t)kinds < sizeof kinds;
}

/* Uninitialised memory may look pending, so the queues decide. */
static inline void reject_if_pending(struct creek_transfer *transfer)
{
    if (__builtin_expect(creek_is_transfer_pending(transfer), 0) &&
        creek_is_operation_queued(creek_get_operation(transfer)))
        creek_fatal("%s: the request at %p is still pending; test or wait for it before reusing it",
                    creek_core.call, (void *)transfer);
}

/* Sets the fields that a program may read. Nothing reads the others of a finished transfer. */
static inline void describe_transfer(struct creek_transfer *transfer, char *data, size_t length,
                                     int peer, bool is_finished)
{
    creek_prefetch_word(&transfer->privbuf);
    creek_prefetch_word(&transfer->label);
    if (is_finished)
        transfer->next = NULL;
    transfer->privbuf = data;
    transfer->size = length;
    transfer->source = peer;
    transfer->finished = is_finished;
    transfer->unreported = RCCE_SUCCESS;
    transfer->observers = NULL;
    transfer->label = 0;
}

static inline struct creek_message_operation *prepare_operation(struct creek_transfer *transfer,
                                                                char *data, size_t length, int peer,
                                                                enum creek_direction direction)
{
    struct creek_message_operation *operation = creek_get_operation(transfer);
    describe_transfer(transfer, data, length, peer, false);
    operation->request = (struct creek_request){&kinds[direction], 1};
    operation->length = length;
    operation->flags = direction == CREEK_TO ? CREEK_SYNCHRONOUS : 0;
    return operation;
}

CREEK_IN_REGISTERS int creek_skip_transfer(struct creek_transfer *transfer, int peer, int result)
{
    if (transfer != NULL) {
        reject_if_pending(transfer);
        describe_transfer(transfer, NULL, 0, peer, true);
    }
    return creek_report_error(result);
}

CREEK_IN_REGISTERS int creek_get_transfer_status(struct creek_transfer *transfer)
{
    if (!transfer->finished)
        return creek_is_first_operation(creek_get_operation(transfer)) ? iRCCE_PENDING
                                                                       : iRCCE_RESERVED;
    int result = transfer->unreported;
    transfer->unreported = RCCE_SUCCESS;
    return result;
}

int creek_send_blocking(char *data, size_t length, int destination)
{
    struct creek_endpoint *endpoint = creek_find_remote_endpoint(destination);
    if (endpoint == NULL)
        return creek_report_error(RCCE_ERROR_ID);
    creek_send(endpoint, data, length);
    return iRCCE_SUCCESS;
}

CREEK_HOT_CODE int creek_transfer_send(char *data, size_t length, int destination,
                                       struct creek_transfer *transfer)
{
    if (transfer == NULL)
        return creek_send_blocking(data, length, destination);
    if (!creek_is_ue(destination))
        return creek_skip_transfer(transfer, destination, RCCE_ERROR_ID);
    reject_if_pending(transfer);
    struct creek_endpoint *endpoint = creek_get_endpoint(CREEK_CHANNEL_RCCE, destination);
    enum creek_status status = creek_try_send(endpoint, NULL, data, length, CREEK_SYNCHRONOUS);
    /* The transfer is filled in only now, while the last line is in flight. */
    if (status == CREEK_OK) {
        describe_transfer(transfer, data, length, destination, true);
        return iRCCE_SUCCESS;
    }
    creek_post_send(endpoint, prepare_operation(transfer, data, length, destination, CREEK_TO));
    return status == CREEK_IN_PROGRESS && !transfer->finished ? iRCCE_PENDING
                                                              : creek_get_transfer_status(transfer);
}

int creek_receive_blocking(char *data, size_t length, int source)
{
    if (!creek_is_source(source))
        return creek_report_error(RCCE_ERROR_ID);
    struct creek_endpoint *endpoint = source == CREEK_ANY_PEER
                                          ? creek_wait_for_message(source)
                                          : creek_get_endpoint(CREEK_CHANNEL_RCCE, source);
    if (!creek_is_remote(endpoint) && !creek_has_queued_send(endpoint))
        return creek_report_error(RCCE_ERROR_ID);
    return creek_record_receive(creek_get_peer(endpoint), creek_receive(endpoint, data, length),
                                length);
}

CREEK_HOT_CODE int creek_transfer_receive(char *data, size_t length, int source,
                                          struct creek_transfer *transfer)
{
    if (transfer == NULL)
        return creek_receive_blocking(data, length, source);
    if (!creek_is_source(source))
        return creek_skip_transfer(transfer, source, RCCE_ERROR_ID);
    reject_if_pending(transfer);
    if (source == CREEK_ANY_PEER) {
        creek_post_wildcard_receive(prepare_operation(transfer, data, length, source, CREEK_FROM));
        return creek_get_transfer_status(transfer);
    }
    struct creek_endpoint *endpoint = creek_get_endpoint(CREEK_CHANNEL_RCCE, source);
    if (__builtin_expect(!creek_has_packet(endpoint) && !creek_has_queued_receive(endpoint), 1)) {
        creek_post_first_receive(endpoint,
                                 prepare_operation(transfer, data, length, source, CREEK_FROM));
        return iRCCE_PENDING;
    }
    /* A message that a probe or a send has already noticed needs no operation. */
    if (!creek_has_queued_receive(endpoint) && !creek_has_queued_send(endpoint) &&
        creek_get_message_length(endpoint) == length && creek_try_consume_message(endpoint, data)) {
        describe_transfer(transfer, data, length, source, true);
        return creek_record_receive(source, length, length);
    }
    creek_post_receive(endpoint, prepare_operation(transfer, data, length, source, CREEK_FROM));
    return creek_get_transfer_status(transfer);
}

CREEK_IN_REGISTERS int creek_test_transfer(struct creek_transfer *transfer,
                                           enum creek_direction direction, int *done)
{
    if (transfer == NULL || !transfer->finished)
        creek_progress();
    bool is_finished = transfer != NULL ? transfer->finished : !creek_has_operations(direction);
    if (done != NULL)
        *done = is_finished;
    if (transfer != NULL)
        return creek_get_transfer_status(transfer);
    return is_finished ? iRCCE_SUCCESS : iRCCE_PENDING;
}

__attribute__((noinline)) static int wait_for_all(enum creek_direction direction)
{
    struct creek_wait wait = creek_wait_on(CREEK_ANY_PEER, direction);
    while (creek_has_operations(direction))
        creek_wait_step(&wait);
    return iRCCE_SUCCESS;
}

CREEK_HOT_CODE CREEK_IN_REGISTERS __attribute__((noinline)) static int
wait_for_receive(struct creek_transfer *transfer)
{
    struct creek_message_operation *operation = creek_get_operation(transfer);
    struct creek_endpoint *endpoint = operation->endpoint;
    if (endpoint == NULL && operation->next == NULL && creek_is_first_operation(operation)) {
        creek_cancel_request(&operation->request);
        endpoint = creek_wait_for_message(CREEK_ANY_PEER);
        transfer->source = creek_get_peer(endpoint);
    } else if (endpoint == NULL || !creek_withdraw_receive(operation)) {
        creek_wait_request(&operation->request);
        return creek_get_transfer_status(transfer);
    }
    finish_transfer(&operation->request);
    transfer->size = creek_receive(endpoint, operation->data, operation->length);
    creek_ack_unless_replying(endpoint);
    return creek_record_receive(transfer->source, transfer->size, operation->length);
}

CREEK_HOT_CODE CREEK_IN_REGISTERS __attribute__((noinline)) static int
wait_for_send(struct creek_transfer *transfer)
{
    struct creek_message_operation *operation = creek_get_operation(transfer);
    if (creek_withdraw_send(operation)) {
        finish_transfer(&operation->request);
        creek_finish_withdrawn_send(operation);
    } else {
        creek_wait_request(&operation->request);
    }
    return iRCCE_SUCCESS;
}

CREEK_HOT_CODE CREEK_IN_REGISTERS int creek_wait_transfer(struct creek_transfer *transfer,
                                                          enum creek_direction direction)
{
    if (transfer == NULL)
        return wait_for_all(direction);
    if (transfer->finished)
        return transfer->unreported == RCCE_SUCCESS ? iRCCE_SUCCESS
                                                    : creek_get_transfer_status(transfer);
    return creek_get_operation(transfer)->request.kind == &kinds[CREEK_TO]
               ? wait_for_send(transfer)
               : wait_for_receive(transfer);
}

int creek_cancel_transfer(struct creek_transfer *transfer, int *cancelled)
{
    int result = iRCCE_NOT_ENQUEUED;
    if (transfer != NULL && !transfer->finished && creek_is_transfer_pending(transfer)) {
        struct creek_request *request = &creek_get_operation(transfer)->request;
        result = creek_cancel_request(request) ? iRCCE_SUCCESS : iRCCE_PENDING;
        if (result == iRCCE_SUCCESS)
            finish_transfer(request);
    }
    if (cancelled != NULL)
        *cancelled = result == iRCCE_SUCCESS;
    return result;
}
