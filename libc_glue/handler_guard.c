#include "libc_glue/handler_guard.h"

#include "arch/interrupts.h"
#include "libc_glue/host/host.h"

#include <malloc.h>

void creek_forbid_in_handler(const char *facility)
{
    if (!creek_is_in_handler)
        return;
    creek_abandon_handler();
    creek_fatal("%s used in an interrupt handler; it is not reentrant", facility);
}

void creek_check_stdio_context(void)
{
    creek_forbid_in_handler("stdio");
}

/* A handler may call exit, which flushes stdio and runs destructors. */
void creek_begin_exit(void)
{
    creek_abandon_handler();
}

void __malloc_lock(struct _reent *)
{
    creek_forbid_in_handler("malloc or free");
}

void __malloc_unlock(struct _reent *)
{
}
