/* Messages that no posted receive names: the channels' handlers, and the rounds of progress and of
 * waits that call them. */
#include "rcce/transport/transport.h"

/* A wait on one endpoint makes general progress at least once in this many events. */
#define EVENTS_PER_STEP 16u

static creek_message_handler *handlers[CREEK_CHANNELS];

void creek_set_message_handler(int channel, creek_message_handler *handler)
{
    handlers[channel] = handler;
    creek_transport_state.has_wildcards = handlers[CREEK_CHANNEL_RCCE] != NULL;
    creek_core.is_listening =
        creek_transport_state.has_wildcards || handlers[CREEK_CHANNEL_MPI] != NULL;
}

CREEK_IN_REGISTERS void creek_deliver_message(struct creek_endpoint *endpoint)
{
    creek_message_handler *handler = handlers[endpoint->channel];
    if (creek_has_packet(endpoint) && handler != NULL && !creek_has_queued_receive(endpoint)) {
        creek_core.activity++;
        handler(endpoint);
    }
}

void creek_serve_transport(void)
{
    creek_flush_deferred_acks();
    for (struct creek_endpoint *endpoint = creek_transport_state.first_active; endpoint != NULL;
         endpoint = endpoint->next_active) {
        if (!endpoint->is_receiving || endpoint->sends.first != NULL)
            creek_poll_header(endpoint);
        creek_serve_endpoint(endpoint);
    }
    for (int channel = 0; creek_core.is_listening && channel < CREEK_CHANNELS; channel++) {
        struct creek_endpoint *endpoint =
            handlers[channel] != NULL ? creek_find_arrival(channel) : NULL;
        if (endpoint != NULL)
            creek_deliver_message(endpoint);
    }
}

static inline void serve_and_deliver(struct creek_endpoint *endpoint)
{
    if (endpoint->is_active)
        creek_serve_endpoint(endpoint);
    if (creek_has_packet(endpoint))
        creek_deliver_message(endpoint);
}

CREEK_IN_REGISTERS void creek_wait_on_endpoint(struct creek_wait *wait,
                                               struct creek_endpoint *endpoint, bool is_exclusive)
{
    uint32_t activity = creek_core.activity;
    uint32_t old = endpoint->last_header;
    /* A stream being received, and a send that lacks a buffer, wait for more than the header. */
    if (!creek_is_only_work(endpoint) || endpoint->retry_count != 0 || endpoint->is_receiving) {
        /* The message may have come without a doorbell. */
        if (!endpoint->is_active)
            creek_poll_header(endpoint);
        creek_deliver_message(endpoint);
        creek_wait_step(wait);
        return;
    }
    serve_and_deliver(endpoint);
    if (creek_core.activity == activity && endpoint->last_header == old) {
        creek_flush_deferred_acks();
        const volatile uint32_t *header = creek_locate_header(endpoint);
        creek_update_header(endpoint, creek_spin_on_word(wait, header, old, is_exclusive));
        if (endpoint->last_header != old)
            serve_and_deliver(endpoint);
    }
    if ((creek_core.activity == activity && endpoint->last_header == old) ||
        ++wait->event_count % EVENTS_PER_STEP == 0)
        creek_wait_step(wait);
}

void creek_wait_on_channel(struct creek_wait *wait, int channel)
{
    if (creek_core.background_count == 0) {
        uint32_t idle_start = creek_begin_idle();
        struct creek_endpoint *endpoint = creek_poll_arrival(channel, CREEK_SHARED_SPIN_LIMIT);
        creek_end_idle(idle_start);
        if (endpoint != NULL) {
            creek_deliver_message(endpoint);
            if (++wait->event_count % EVENTS_PER_STEP != 0)
                return;
        }
    }
    creek_wait_step(wait);
}

struct creek_endpoint *creek_wait_for_message(int source)
{
    /* The last sender may need its ack before it can write the next message. */
    creek_flush_deferred_acks();
    struct creek_wait wait = creek_wait_on(source, CREEK_FROM);
    struct creek_endpoint *endpoint;
    while ((endpoint = creek_find_message(source, creek_core.spin_limit)) == NULL)
        creek_wait_step(&wait);
    return endpoint;
}
