#include "rcce/api/mpb_stores.h"

#include <iRCCE.h>
#include <sys/param.h>

void creek_store_unaligned(volatile void *to, const volatile void *from, size_t bytes)
{
    char *target = (char *)to;
    const char *source = (const char *)from;
    size_t head = MIN(bytes, -(uintptr_t)to % CREEK_LINE_BYTES);
    size_t tail = (bytes - head) % CREEK_LINE_BYTES;
    creek_read_partial(target, source, head);
    creek_put_lines(target + head, source + head, bytes - head - tail);
    creek_read_partial(target + bytes - tail, source + bytes - tail, tail);
    creek_push_partial_line();
}

void *RCCE_memcpy_put(void *target, const void *source, size_t bytes)
{
    creek_copy_anywhere(target, source, bytes);
    return target;
}

typeof(RCCE_memcpy_put) RCCE_memcpy_get __attribute__((alias("RCCE_memcpy_put")));
typeof(RCCE_memcpy_put) iRCCE_memcpy_put __attribute__((alias("RCCE_memcpy_put")));
typeof(RCCE_memcpy_put) iRCCE_memcpy_get __attribute__((alias("RCCE_memcpy_put")));

void RCCE_fence(void)
{
    creek_push_partial_line();
    creek_invalidate_mpb_lines();
}
