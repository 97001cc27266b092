/* The progress engine. There is no thread and no timer: pending work advances whenever the core
 * tests or waits for anything. */
#ifndef RCCE_CORE_PROGRESS_H
#define RCCE_CORE_PROGRESS_H

#include "libc_glue/host/recorder.h"
#include "rcce/core/call.h"
#include "rcce/core/tunables.h"

#include <sys/queue.h>

struct creek_progress_hook {
    /* Does what needs no waiting, and increments creek_core.activity if that was anything. It may
     * register and unregister hooks. */
    void (*run)(void);
    bool is_registered;
    SLIST_ENTRY(creek_progress_hook) link;
};

/* `serve_transport` is the transport's progress function, which runs before the hooks. */
void creek_init_core(void (*serve_transport)(void));

/* A registered `hook` counts as background work. Both calls are idempotent. */
void creek_register_progress_hook(struct creek_progress_hook *hook);
void creek_unregister_progress_hook(struct creek_progress_hook *hook);

/* Runs the transport and every hook once. */
void creek_progress(void);

/* The spin limit of a core without background work. */
static inline uint32_t creek_get_spin_limit(void)
{
    return creek_recording ? CREEK_TRACED_SPIN_LIMIT : CREEK_SPIN_LIMIT;
}

/* Between these two calls, which nest, every wait makes progress after each poll. */
static inline void creek_begin_background_work(void)
{
    creek_core.background_count++;
    creek_core.spin_limit = 1;
}

static inline void creek_end_background_work(void)
{
    if (--creek_core.background_count == 0)
        creek_core.spin_limit = creek_get_spin_limit();
}

#endif
