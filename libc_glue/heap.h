#ifndef LIBC_GLUE_HEAP_H
#define LIBC_GLUE_HEAP_H

#include <stddef.h>

/* Takes `bytes` from the heap for the rest of the run, without clearing them or loading them into
 * the caches. Returns null if the heap is exhausted. */
void *creek_reserve_heap(size_t bytes);

#endif
