/* The request: anything that completes later. A module embeds it in its own object, and gives it a
 * kind. iRCCE and MPI test, wait and cancel through these functions. */
#ifndef RCCE_CORE_REQUEST_H
#define RCCE_CORE_REQUEST_H

#include "rcce/core/assertion.h"
#include "rcce/core/wait.h"

struct creek_request {
    const struct creek_request_kind *kind;
    uint32_t pending_count; /* of events; the request is complete at 0 */
};

struct creek_request_kind {
    /* Optional. Runs on completion; it may start requests, but must not wait. */
    CREEK_IN_REGISTERS void (*complete)(struct creek_request *request);
    /* Returns the request's peer, tag and wait-for set. */
    struct creek_wait (*describe)(const struct creek_request *request);
    /* One round of `wait`, with most attention on what the request depends on. */
    void (*advance)(struct creek_request *request, struct creek_wait *wait);
    /* Returns false if it is too late for that. */
    bool (*cancel)(struct creek_request *request);
};

static inline bool creek_is_complete(const struct creek_request *request)
{
    return request->pending_count == 0;
}

/* One of the request's pending events has happened. */
static inline void creek_count_event(struct creek_request *request)
{
    CREEK_ASSERT(request->pending_count != 0);
    creek_core.activity++;
    if (--request->pending_count == 0 && request->kind->complete != NULL)
        request->kind->complete(request);
}

/* Makes progress unless `request` is complete, and returns whether it then is. */
static inline bool creek_test_request(const struct creek_request *request)
{
    if (!creek_is_complete(request))
        creek_progress();
    return creek_is_complete(request);
}

CREEK_IN_REGISTERS void creek_wait_request(struct creek_request *request);

static inline bool creek_cancel_request(struct creek_request *request)
{
    return request->kind->cancel(request);
}

/* Waits on `set`, a collection of requests in whatever form its interface has, until `find`
 * returns other than NULL, and returns that. It tries again only after progress has moved
 * something. `describe` calls creek_add_to_wait for each incomplete request. */
void *creek_wait_any(void *set, void *(*find)(void *set),
                     void (*describe)(const void *set, struct creek_wait *wait));

/* Adds the wait-for set of `request` to `wait`. A report names the first request added. */
void creek_add_to_wait(struct creek_wait *wait, const struct creek_request *request);

#endif
