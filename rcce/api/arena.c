#include "rcce/api/arena.h"

#include "arch/scc/mpb.h"

#include <stdlib.h>

typedef struct creek_arena_block {
    uintptr_t start;
    size_t bytes;
    bool is_allocated;
    RB_ENTRY(creek_arena_block) by_address, by_size;
} arena_block;

static int compare_starts(const arena_block *a, const arena_block *b)
{
    return (a->start > b->start) - (a->start < b->start);
}

static int compare_sizes(const arena_block *a, const arena_block *b)
{
    return a->bytes == b->bytes ? compare_starts(a, b) : a->bytes > b->bytes ? 1 : -1;
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): the analyser loses track of blocks in the trees. */
RB_GENERATE_STATIC(creek_address_tree, creek_arena_block, by_address, compare_starts)
RB_GENERATE_STATIC(creek_size_tree, creek_arena_block, by_size, compare_sizes)

/* Returns the new block, or NULL if the heap is exhausted. */
static arena_block *add_free_block(struct creek_arena *arena, uintptr_t start, size_t bytes)
{
    arena_block *block = malloc(sizeof *block);
    if (block != NULL) {
        *block = (arena_block){.start = start, .bytes = bytes};
        RB_INSERT(creek_address_tree, &arena->blocks, block);
        RB_INSERT(creek_size_tree, &arena->free_blocks, block);
    }
    return block;
}

static void resize_free_block(struct creek_arena *arena, arena_block *block, size_t bytes)
{
    RB_REMOVE(creek_size_tree, &arena->free_blocks, block);
    block->bytes = bytes;
    RB_INSERT(creek_size_tree, &arena->free_blocks, block);
}

static void discard_block(struct creek_arena *arena, arena_block *block)
{
    if (!block->is_allocated)
        RB_REMOVE(creek_size_tree, &arena->free_blocks, block);
    RB_REMOVE(creek_address_tree, &arena->blocks, block);
    free(block);
}

void creek_arena_reset(struct creek_arena *arena, uintptr_t start, size_t bytes)
{
    while (!RB_EMPTY(&arena->blocks))
        discard_block(arena, RB_ROOT(&arena->blocks));
    size_t skipped = -start % CREEK_LINE_BYTES;
    if (bytes > skipped)
        add_free_block(arena, start + skipped, (bytes - skipped) & -(size_t)CREEK_LINE_BYTES);
}

uintptr_t creek_arena_allocate(struct creek_arena *arena, size_t bytes, enum creek_block_end end)
{
    /* A size near SIZE_MAX wraps round to 0. */
    arena_block key = {.bytes = CREEK_LINES(bytes) * CREEK_LINE_BYTES};
    arena_block *block = RB_NFIND(creek_size_tree, &arena->free_blocks, &key);
    if (block == NULL || key.bytes == 0)
        return 0;
    if (block->bytes != key.bytes) {
        size_t split = end == CREEK_LOW_END ? key.bytes : block->bytes - key.bytes;
        arena_block *upper = add_free_block(arena, block->start + split, block->bytes - split);
        if (upper == NULL)
            return 0;
        resize_free_block(arena, block, split);
        block = end == CREEK_LOW_END ? block : upper;
    }
    RB_REMOVE(creek_size_tree, &arena->free_blocks, block);
    block->is_allocated = true;
    return block->start;
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

size_t creek_arena_get_block_bytes(struct creek_arena *arena, uintptr_t start)
{
    arena_block *block =
        RB_FIND(creek_address_tree, &arena->blocks, &(arena_block){.start = start});
    return block != NULL && block->is_allocated ? block->bytes : 0;
}

static void merge_if_free(struct creek_arena *arena, arena_block *lower, arena_block *upper)
{
    if (lower == NULL || upper == NULL || lower->is_allocated || upper->is_allocated)
        return;
    resize_free_block(arena, lower, lower->bytes + upper->bytes);
    discard_block(arena, upper);
}

bool creek_arena_free(struct creek_arena *arena, uintptr_t start)
{
    arena_block *block =
        RB_FIND(creek_address_tree, &arena->blocks, &(arena_block){.start = start});
    if (block == NULL || !block->is_allocated)
        return false;
    block->is_allocated = false;
    RB_INSERT(creek_size_tree, &arena->free_blocks, block);
    merge_if_free(arena, block, RB_NEXT(creek_address_tree, &arena->blocks, block));
    merge_if_free(arena, RB_PREV(creek_address_tree, &arena->blocks, block), block);
    return true;
}

size_t creek_arena_get_largest_free_block(struct creek_arena *arena)
{
    const arena_block *block = RB_MAX(creek_size_tree, &arena->free_blocks);
    return block != NULL ? block->bytes : 0;
}
