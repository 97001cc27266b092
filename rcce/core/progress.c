#include "rcce/core/progress.h"

#include "arch/interrupts.h"
#include "libc_glue/host/host.h"

#include <stddef.h>

CREEK_HOT_LINE struct creek_core creek_core;

static struct {
    void (*serve_transport)(void);
    SLIST_HEAD(, creek_progress_hook) hooks;
} engine;

void creek_reject_call_in_handler(const char *name)
{
    creek_fatal("%s: called in an interrupt handler, which must not pass messages", name);
}

/* A handler may make calls that pass no message, and those set the call's name too. */
static void track_handlers(enum creek_interrupt_event event)
{
    static const char *interrupted_call;
    if (event == CREEK_EVENT_HANDLER_EXIT) {
        creek_core.is_in_handler = false;
        creek_core.call = interrupted_call;
    } else if (event < CREEK_EVENT_HANDLER_EXIT) {
        creek_core.is_in_handler = true;
        interrupted_call = creek_core.call;
    }
}

void creek_init_core(void (*serve_transport)(void))
{
    static struct creek_interrupt_observer observer = {.notify = track_handlers};
    creek_add_interrupt_observer(&observer);
    creek_host_watch_calls(&creek_core.call);
    engine.serve_transport = serve_transport;
    creek_core.spin_limit = creek_get_spin_limit();
}

void creek_register_progress_hook(struct creek_progress_hook *hook)
{
    if (hook->is_registered)
        return;
    hook->is_registered = true;
    SLIST_INSERT_HEAD(&engine.hooks, hook, link);
    creek_begin_background_work();
}

void creek_unregister_progress_hook(struct creek_progress_hook *hook)
{
    if (!hook->is_registered)
        return;
    SLIST_REMOVE(&engine.hooks, hook, creek_progress_hook, link);
    hook->is_registered = false;
    creek_end_background_work();
}

void creek_progress(void)
{
    if (creek_core.is_in_handler)
        creek_reject_call_in_handler(creek_core.call);
    if (engine.serve_transport != NULL)
        engine.serve_transport();
    for (struct creek_progress_hook *hook = SLIST_FIRST(&engine.hooks), *next; hook != NULL;
         hook = next) {
        next = SLIST_NEXT(hook, link);
        if (hook->is_registered)
            hook->run();
    }
}
