/* Probing a message that no receive has taken. A stream that is longer than its ring is read into
 * a bounce buffer on the heap, without the last ack, so that its send does not complete. */
#include "rcce/transport/transport.h"

#include <stdlib.h>
#include <string.h>

static char *bounce_buffers[CREEK_MAX_CORES];

void creek_drain_bounce_buffer(struct creek_endpoint *endpoint, char *data)
{
    struct creek_stream_cursor *cursor = &endpoint->receiving;
    char *buffer = bounce_buffers[endpoint->ue];
    size_t buffered_bytes = (size_t)(cursor->next.data - buffer);
    size_t tail_offset =
        buffered_bytes + cursor->chunk_count * creek_get_chunk_bytes(cursor->next.lines);
    memcpy(data, buffer, buffered_bytes);
    memcpy(data + tail_offset, buffer + tail_offset, cursor->tail_bytes);
    cursor->next.data = data + buffered_bytes;
    endpoint->is_buffered = false;
    free(buffer);
}

/* Returns false if the heap is exhausted. */
static bool begin_buffering(struct creek_endpoint *endpoint)
{
    CREEK_ASSERT(endpoint->channel == CREEK_CHANNEL_RCCE);
    if (endpoint->is_buffered)
        return true;
    bounce_buffers[endpoint->ue] = malloc(creek_get_message_length(endpoint));
    endpoint->is_buffered = bounce_buffers[endpoint->ue] != NULL;
    if (endpoint->is_buffered)
        creek_begin_chunks(endpoint, bounce_buffers[endpoint->ue], false);
    return endpoint->is_buffered;
}

bool creek_is_receivable(struct creek_endpoint *endpoint)
{
    if (!creek_has_chunks(endpoint) || endpoint->last_header & CREEK_UNINTERRUPTED)
        return true;
    struct creek_stream_cursor whole;
    creek_open_cursor(&whole, NULL, creek_get_message_length(endpoint),
                      endpoint->last_header >> CREEK_LENGTH_SHIFT, creek_get_pool(endpoint->ue), 0);
    /* Without a bounce buffer, the receive has to wait. */
    return whole.chunk_count < whole.ring_chunks || !begin_buffering(endpoint) ||
           creek_read_stream(endpoint, true);
}

bool creek_peek_message(struct creek_endpoint *endpoint, void *data)
{
    if (!creek_has_chunks(endpoint)) {
        creek_read_packet(endpoint, data);
        return true;
    }
    if (!begin_buffering(endpoint))
        return false;
    struct creek_wait wait = creek_wait_on(endpoint->ue, CREEK_FROM);
    while (!creek_read_stream(endpoint, true))
        creek_wait_step(&wait);
    memcpy(data, bounce_buffers[endpoint->ue], creek_get_message_length(endpoint));
    return true;
}
