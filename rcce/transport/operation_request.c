/* Operations as requests of their own: how they are described, awaited and cancelled, and how they
 * receive from any source. */
#include "rcce/transport/transport.h"

static struct creek_queue wildcard_receives;

struct creek_wait creek_describe_operation(const struct creek_request *request)
{
    const struct creek_message_operation *operation =
        (const struct creek_message_operation *)request;
    return creek_wait_on(operation->endpoint != NULL ? operation->endpoint->ue : CREEK_ANY_PEER,
                         operation->flags & CREEK_SYNCHRONOUS ? CREEK_TO : CREEK_FROM);
}

void creek_advance_operation(struct creek_request *request, struct creek_wait *wait)
{
    struct creek_message_operation *operation = (struct creek_message_operation *)request;
    struct creek_endpoint *endpoint = operation->endpoint;
    if (endpoint == NULL) {
        creek_wait_on_channel(wait, CREEK_CHANNEL_RCCE);
        return;
    }
    if (endpoint->receives.first == operation && !endpoint->is_receiving &&
        endpoint->channel == CREEK_CHANNEL_RCCE && !creek_has_packet(endpoint))
        creek_send_rtr(endpoint);
    creek_wait_on_endpoint(wait, endpoint, true);
}

size_t creek_run_operation(struct creek_endpoint *endpoint, void *data, size_t length,
                           uint32_t flags)
{
    static const struct creek_request_kind kind = CREEK_OPERATION_KIND(NULL);
    struct creek_message_operation operation = {
        .request = {&kind, 1}, .length = length, .flags = flags | CREEK_BLOCKING, .data = data};
    if (flags & CREEK_SYNCHRONOUS)
        creek_post_send(endpoint, &operation);
    else
        creek_post_receive(endpoint, &operation);
    creek_wait_request(&operation.request);
    return operation.received;
}

static struct creek_queue *get_queue(const struct creek_message_operation *operation)
{
    struct creek_endpoint *endpoint = operation->endpoint;
    if (endpoint == NULL)
        return &wildcard_receives;
    return operation->flags & CREEK_SYNCHRONOUS ? &endpoint->sends : &endpoint->receives;
}

bool creek_is_first_operation(const struct creek_message_operation *operation)
{
    return get_queue(operation)->first == operation;
}

bool creek_is_operation_queued(const struct creek_message_operation *operation)
{
    const struct creek_endpoint *active = creek_transport_state.first_active;
    while (active != NULL && active != operation->endpoint)
        active = active->next_active;
    const struct creek_message_operation *queued =
        active == operation->endpoint ? get_queue(operation)->first : NULL;
    while (queued != NULL && queued != operation)
        queued = queued->next;
    return queued != NULL;
}

bool creek_has_operations(enum creek_direction direction)
{
    for (const struct creek_endpoint *active = creek_transport_state.first_active; active != NULL;
         active = active->next_active)
        if (active->channel == CREEK_CHANNEL_RCCE &&
            (direction == CREEK_TO ? active->sends.first : active->receives.first) != NULL)
            return true;
    return direction != CREEK_TO && wildcard_receives.first != NULL;
}

static void dequeue_operation(const struct creek_message_operation *operation)
{
    struct creek_queue *queue = get_queue(operation);
    struct creek_message_operation *previous = NULL;
    struct creek_message_operation **link = &queue->first;
    for (; *link != operation; link = &previous->next)
        previous = *link;
    *link = operation->next;
    if (queue->last == operation)
        queue->last = previous;
    if (wildcard_receives.first == NULL)
        creek_set_message_handler(CREEK_CHANNEL_RCCE, NULL);
}

static void match_wildcard(struct creek_endpoint *endpoint)
{
    struct creek_message_operation *operation = wildcard_receives.first;
    dequeue_operation(operation);
    creek_post_receive(endpoint, operation);
}

void creek_post_wildcard_receive(struct creek_message_operation *operation)
{
    creek_enqueue_operation(NULL, &wildcard_receives, operation);
    creek_set_message_handler(CREEK_CHANNEL_RCCE, match_wildcard);
}

bool creek_cancel_operation(struct creek_request *request)
{
    struct creek_message_operation *operation = (struct creek_message_operation *)request;
    struct creek_endpoint *endpoint = operation->endpoint;
    if (endpoint != NULL && creek_is_first_operation(operation)) {
        bool is_send = endpoint->sends.first == operation;
        if (is_send ? endpoint->send_state != CREEK_NOT_BEGUN : endpoint->is_receiving)
            return false;
        if (is_send)
            endpoint->retry_count = 0;
    }
    dequeue_operation(operation);
    request->pending_count = 0;
    if (endpoint != NULL)
        creek_serve_endpoint(endpoint);
    return true;
}
