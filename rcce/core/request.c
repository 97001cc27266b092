#include "rcce/core/request.h"

/* Describing a set visits every request, so it is left until a wait has lasted this many steps. */
#define STEPS_BEFORE_DESCRIPTION 64

CREEK_IN_REGISTERS void creek_wait_request(struct creek_request *request)
{
    if (creek_is_complete(request))
        return;
    struct creek_wait wait = request->kind->describe(request);
    do
        request->kind->advance(request, &wait);
    while (!creek_is_complete(request));
}

void creek_add_to_wait(struct creek_wait *wait, const struct creek_request *request)
{
    struct creek_wait own = request->kind->describe(request);
    if (wait->wait_for_set == 0)
        *wait = own;
    wait->wait_for_set |= creek_get_wait_for_set(&own);
}

void *creek_wait_any(void *set, void *(*find)(void *set),
                     void (*describe)(const void *set, struct creek_wait *wait))
{
    struct creek_wait wait = creek_wait_on(CREEK_ANY_PEER, CREEK_FROM);
    void *found;
    while ((found = find(set)) == NULL) {
        uint32_t activity = creek_core.activity;
        for (uint64_t step = 0; creek_core.activity == activity; step++) {
            if (step == STEPS_BEFORE_DESCRIPTION && wait.wait_for_set == 0)
                describe(set, &wait);
            creek_wait_step(&wait);
        }
    }
    return found;
}
