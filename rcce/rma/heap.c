/* The heap is all of the program's shared DRAM, or its upper half if the program also links
 * RCCE_shmalloc. It ends with its header: a lock, and an unsorted table of the free extents. */
#include "rcce/rma/heap.h"

#include "arch/address_space.h"
#include "arch/machine.h"
#include "rcce/core/assertion.h"
#include "rcce/core/call.h"
#include "rcce/core/features.h"
#include "rcce/rma/lock.h"
#include "rcce/rma/shared_dram.h"

#include <stdlib.h>
#include <sys/param.h>

/* The smallest block, which bounds the number of free extents. */
#define GRANULE_BYTES 1024u
/* Optional blocks leave this fraction of the heap to the others. */
#define RESERVE_DIVISOR 8u

int creek_uses_shared_heap;

struct extent {
    uint32_t start, end;
};

struct header {
    struct creek_rma_lock lock;
    volatile uint64_t initialised_at; /* creek_start_timestamp, which no earlier run had */
    volatile uint32_t extent_count;
    volatile struct extent extents[];
};

static uint32_t get_heap_start(void)
{
    return CREEK_SHM_BASE + (creek_program_uses_shmalloc() ? creek_get_shared_dram_bytes() / 2 : 0);
}

static struct header *map_header(void)
{
    uint32_t end = CREEK_SHM_BASE + creek_get_shared_dram_bytes();
    uint32_t maximum_extents = (end - get_heap_start()) / (2 * GRANULE_BYTES);
    uint32_t bytes =
        creek_round_up_to_page(sizeof(struct header) + maximum_extents * sizeof(struct extent));
    struct header *header = (struct header *)(end - bytes);
    creek_rma_map(header, bytes);
    return header;
}

__attribute__((constructor(102))) static void initialise_heap(void)
{
    if (creek_my_ue != 0 || creek_get_shared_dram_bytes() == 0)
        return;
    struct header *header = map_header();
    creek_rma_initialise_lock(&header->lock);
    header->extents[0] = (struct extent){get_heap_start(), (uintptr_t)header};
    header->extent_count = 1;
    header->initialised_at = creek_start_timestamp;
}

/* While this core holds the lock, it works on a private copy of the table. */
static struct {
    struct header *header;
    struct extent *extents;
    uint32_t count, capacity;
} table;

void creek_rma_lock_heap(void)
{
    struct header *header = map_header();
    while (header->initialised_at != creek_start_timestamp)
        creek_relax();
    creek_rma_acquire_lock(&header->lock, CREEK_RMA_EXCLUSIVE);
    table.header = header;
    table.count = header->extent_count;
    table.capacity = table.count + CREEK_RMA_MAX_HEAP_CALLS;
    table.extents = malloc(table.capacity * sizeof *table.extents);
    if (table.extents == NULL)
        creek_fatal("%s: out of memory", creek_core.call);
    creek_rma_read_shared(table.extents, header->extents, table.count * sizeof *table.extents);
}

void creek_rma_unlock_heap(void)
{
    creek_rma_write_shared((char *)table.header->extents, (const char *)table.extents,
                           table.count * sizeof *table.extents, CREEK_RMA_IN_CALL);
    table.header->extent_count = table.count;
    creek_rma_release_lock(&table.header->lock);
    free(table.extents);
}

static void add_extent(struct extent extent)
{
    if (extent.start == extent.end)
        return;
    CREEK_ASSERT(table.count < table.capacity);
    table.extents[table.count++] = extent;
}

static void remove_extent(uint32_t index)
{
    table.extents[index] = table.extents[--table.count];
}

static uint32_t get_alignment(size_t bytes)
{
    return bytes < CREEK_PAGE_BYTES ? GRANULE_BYTES : CREEK_PAGE_BYTES;
}

static uint32_t round_up_size(size_t bytes)
{
    return (bytes + get_alignment(bytes) - 1) & -get_alignment(bytes);
}

/* Allocates the highest `bytes` that are free inside `range`. Returns NULL if none are. */
static char *allocate_highest(size_t bytes, struct extent range)
{
    uint32_t alignment = get_alignment(bytes);
    uint32_t highest = 0;
    uint32_t highest_index = 0;
    for (uint32_t index = table.count; index-- != 0;) {
        struct extent extent = table.extents[index];
        uint32_t start = (MIN(extent.end, range.end) - round_up_size(bytes)) & -alignment;
        if (start >= MAX(extent.start, range.start) && start > highest) {
            highest = start;
            highest_index = index;
        }
    }
    if (highest == 0)
        return NULL;
    struct extent extent = table.extents[highest_index];
    remove_extent(highest_index);
    add_extent((struct extent){extent.start, highest});
    add_extent((struct extent){highest + round_up_size(bytes), extent.end});
    return (char *)highest;
}

void creek_rma_allocate(struct creek_rma_block *block, int controller, bool is_optional)
{
    block->address = NULL;
    if (block->bytes == 0 || block->bytes > creek_get_shared_dram_bytes())
        return;
    uint32_t start = get_heap_start();
    if (is_optional)
        start += ((uintptr_t)table.header - start) / RESERVE_DIVISOR;
    if (controller != CREEK_RMA_ANY_CONTROLLER) {
        uint32_t slot = CREEK_SHM_BASE + (uint32_t)controller * CREEK_SLOT_BYTES;
        block->address = allocate_highest(
            block->bytes, (struct extent){MAX(start, slot), slot + CREEK_SLOT_BYTES});
    }
    /* Lower addresses first, since only they have the other mappings (shared_dram.h). */
    static const uint32_t limits[] = {CREEK_RMA_CACHED_WINDOW_BYTES, CREEK_SHM_MAX_MIB << 20};
    for (size_t i = 0; i < sizeof limits / sizeof *limits && block->address == NULL; i++)
        block->address =
            allocate_highest(block->bytes, (struct extent){start, CREEK_SHM_BASE + limits[i]});
}

void creek_rma_free(const struct creek_rma_block *block)
{
    if (block->address == NULL)
        return;
    uint32_t start = (uintptr_t)block->address;
    struct extent freed = {start, start + round_up_size(block->bytes)};
    for (uint32_t index = table.count; index-- != 0;) {
        struct extent extent = table.extents[index];
        if (extent.end == freed.start || extent.start == freed.end) {
            freed = (struct extent){MIN(extent.start, freed.start), MAX(extent.end, freed.end)};
            remove_extent(index);
        }
    }
    add_extent(freed);
}
