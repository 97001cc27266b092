#include "rcce/mpi/handles.h"

#include "rcce/mpi/call.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define INITIAL_CAPACITY 16u
/* Keeps a handle's index clear of its kind. */
#define MAX_CAPACITY 0x800000u
/* A store does not cache its line, so new objects up to this size are read first. */
#define MAX_PREFETCH_BYTES 2048u

/* Checks `memory`, the result of allocating `bytes`, and caches its start. */
static void *prepare_memory(char *memory, size_t bytes)
{
    if (memory == NULL)
        creek_fatal("%s: out of memory, allocating %zu bytes", creek_core.call, bytes);
    for (size_t offset = 0; offset < MIN(bytes, MAX_PREFETCH_BYTES); offset += CREEK_LINE_BYTES)
        creek_prefetch(memory + offset);
    return memory;
}

void *creek_mpi_reallocate(void *memory, size_t bytes)
{
    return prepare_memory(realloc(memory, MAX(bytes, 1)), bytes);
}

void *creek_mpi_allocate_aligned(size_t bytes)
{
    return prepare_memory(aligned_alloc(CREEK_LINE_BYTES, bytes), bytes);
}

void *creek_mpi_allocate(size_t bytes)
{
    return creek_mpi_reallocate(NULL, bytes);
}

void *creek_mpi_duplicate(const void *original, size_t bytes)
{
    return memcpy(creek_mpi_allocate(bytes), original, bytes);
}

static void grow_table(struct handles *table)
{
    if (table->capacity == MAX_CAPACITY)
        creek_fatal("%s: more than %u objects of one kind", creek_core.call, MAX_CAPACITY);
    table->capacity = MAX(table->capacity * 2, INITIAL_CAPACITY);
    table->objects = creek_mpi_reallocate(table->objects, table->capacity * sizeof *table->objects);
    table->free_indices =
        creek_mpi_reallocate(table->free_indices, table->capacity * sizeof *table->free_indices);
}

int creek_mpi_add_handle(struct handles *table, int first, void *object)
{
    if (table->free_count == 0 && table->count == table->capacity)
        grow_table(table);
    unsigned index =
        table->free_count != 0 ? table->free_indices[--table->free_count] : table->count++;
    table->objects[index] = object;
    return first + (int)index;
}

void creek_mpi_remove_handle(struct handles *table, int first, int handle)
{
    unsigned index = (unsigned)(handle - first);
    table->objects[index] = NULL;
    table->free_indices[table->free_count++] = index;
}
