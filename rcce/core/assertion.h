/* Preconditions of the runtime's internal functions. They are evaluated only in the debug build of
 * the runtime, which `rccecc -debug-runtime` links. */
#ifndef RCCE_CORE_ASSERTION_H
#define RCCE_CORE_ASSERTION_H

#include "libc_glue/host/host.h"

#ifndef CREEK_DEBUG
#define CREEK_DEBUG 0
#endif

#define CREEK_ASSERT(condition)                                                                    \
    do {                                                                                           \
        if (CREEK_DEBUG && !(condition))                                                           \
            creek_fatal("%s:%d: assertion failed: %s", __FILE__, __LINE__, #condition);            \
    } while (0)

#endif
