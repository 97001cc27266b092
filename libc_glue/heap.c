/* The heap below malloc. Memory is cleared when the break first passes it, so it never shows an
 * earlier run's data, and no page fault falls into a program's timed section. */
#include "libc_glue/heap.h"

#include "arch/address_space.h"

#include <errno.h>
#include <malloc.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint32_t break_offset, maximum_break_offset;

/* Returns the previous break, or null if the heap cannot change by `increment`. */
static char *move_break(uint32_t increment)
{
    /* Shrinking below zero wraps to a size that no heap has. */
    uint32_t previous_offset = break_offset;
    if (!creek_map_heap(previous_offset + increment))
        return NULL;
    break_offset += increment;
    if (break_offset > maximum_break_offset)
        maximum_break_offset = break_offset;
    return (char *)(creek_heap_start + previous_offset);
}

void *creek_reserve_heap(size_t bytes)
{
    return move_break(bytes);
}

void *_sbrk(ptrdiff_t increment)
{
    uint32_t cleared_bytes = maximum_break_offset;
    char *previous_break = move_break((uint32_t)increment);
    if (!previous_break) {
        errno = ENOMEM;
        return (void *)-1;
    }
    creek_clear_unused_memory((char *)(creek_heap_start + cleared_bytes),
                              maximum_break_offset - cleared_bytes);
    return previous_break;
}

/* newlib 3.3's version lets count * size overflow, and clears new memory a second time. */
void *_calloc_r(struct _reent *context, size_t count, size_t size)
{
    size_t bytes;
    if (ckd_mul(&bytes, count, size)) {
        errno = ENOMEM;
        return NULL;
    }
    uintptr_t new_memory = creek_heap_start + maximum_break_offset;
    void *block = _malloc_r(context, bytes);
    if (!block || (uintptr_t)block >= new_memory)
        return block;
    size_t reused_bytes = new_memory - (uintptr_t)block;
    return memset(block, 0, bytes < reused_bytes ? bytes : reused_bytes);
}

int posix_memalign(void **memory, size_t alignment, size_t bytes)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *block = memalign(alignment, bytes);
    if (!block)
        return ENOMEM;
    *memory = block;
    return 0;
}
