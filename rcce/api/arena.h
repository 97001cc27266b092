/* Allocates whole lines of memory that other cores share. The metadata is private, so equal calls
 * give equal addresses on every core, with no communication. */
#ifndef RCCE_API_ARENA_H
#define RCCE_API_ARENA_H

#include <stddef.h>
#include <stdint.h>
#include <sys/tree.h>

struct creek_arena {
    RB_HEAD(creek_address_tree, creek_arena_block) blocks;
    RB_HEAD(creek_size_tree, creek_arena_block) free_blocks;
};

enum creek_block_end { CREEK_LOW_END, CREEK_HIGH_END };

/* Discards all blocks of `arena`, and makes the whole lines of `bytes` at `start` free. */
void creek_arena_reset(struct creek_arena *arena, uintptr_t start, size_t bytes);

/* Takes `end` of the smallest free block that fits. Returns 0 if none does, or for 0 bytes.
 */
uintptr_t creek_arena_allocate(struct creek_arena *arena, size_t bytes, enum creek_block_end end);

/* Returns false if no block is allocated at `start`. */
bool creek_arena_free(struct creek_arena *arena, uintptr_t start);

/* Returns the size of the block that is allocated at `start`, or 0 if there is none. */
size_t creek_arena_get_block_bytes(struct creek_arena *arena, uintptr_t start);
size_t creek_arena_get_largest_free_block(struct creek_arena *arena);

#endif
