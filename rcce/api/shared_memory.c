/* The program's shared DRAM, at the same address on every core. */
#include "rcce/api/arena.h"
#include "rcce/api/call.h"

#include "arch/address_space.h"
#include "rcce/core/features.h"

#include <SCC_API.h>

int creek_uses_shmalloc;

static struct creek_arena arena;

/* The upper half belongs to rcce/rma/heap.c, if the program links that. */
static size_t get_arena_bytes(void)
{
    return creek_get_shared_dram_bytes() / (creek_program_uses_shared_heap() ? 2 : 1);
}

__attribute__((constructor(101))) static void open_shared_memory(void)
{
    if (creek_program_caches_shared_dram())
        creek_map_shared_dram(CREEK_PAGE_WRITE_BACK);
    creek_arena_reset(&arena, CREEK_SHM_BASE, get_arena_bytes());
}

void RCCE_shmalloc_init(t_vcharp start, size_t bytes)
{
    /* Programs pass RCCE_SHM_SIZE_MAX, which may be more than this run has. */
    size_t offset = (uintptr_t)start - CREEK_SHM_BASE;
    if (offset <= get_arena_bytes() && bytes > get_arena_bytes() - offset)
        bytes = get_arena_bytes() - offset;
    creek_arena_reset(&arena, (uintptr_t)start, bytes);
}

/* Maps the block at once, so that no page fault disturbs what the program times. */
t_vcharp RCCE_shmalloc(size_t bytes)
{
    static uintptr_t mapped_end = CREEK_SHM_BASE;
    uintptr_t block = creek_arena_allocate(&arena, bytes, CREEK_LOW_END);
    if (block != 0 && block + bytes - CREEK_SHM_BASE <= creek_get_shared_dram_bytes())
        for (; mapped_end < block + bytes; mapped_end += CREEK_TABLE_SPAN)
            creek_map_on_first_use(mapped_end);
    return (t_vcharp)block;
}

void RCCE_shfree(t_vcharp block)
{
    if (block != NULL && !creek_arena_free(&arena, (uintptr_t)block))
        (void)creek_report_error(RCCE_ERROR_TARGET);
}

/* The two blocks never overlap, so every caller can safely make the copy. */
t_vcharp RCCE_shrealloc(t_vcharp block, size_t bytes)
{
    if (block == NULL)
        return RCCE_shmalloc(bytes);
    if (bytes == 0) {
        RCCE_shfree(block);
        return NULL;
    }
    size_t old_bytes = creek_arena_get_block_bytes(&arena, (uintptr_t)block);
    if (bytes <= old_bytes)
        return block;
    t_vcharp larger = old_bytes != 0 ? RCCE_shmalloc(bytes) : NULL;
    if (larger != NULL) {
        memcpy((void *)larger, (const void *)block, old_bytes);
        RCCE_shfree(block);
    }
    return larger;
}

int RCCE_DCMflush(void)
{
    CREEK_ENTER();
    if (!creek_program_caches_shared_dram())
        return 0;
    creek_flush_caches();
    return 1;
}

typeof(RCCE_DCMflush) DCMflush __attribute__((alias("RCCE_DCMflush")));

void RCCE_shflush(void)
{
    (void)RCCE_DCMflush();
}
