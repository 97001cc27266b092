/* Finds a packed offset in a datatype's loops. */
#include "rcce/mpi/datatype/loop.h"

struct block_range creek_mpi_find_loop_block(const struct loop *loop, size_t position)
{
    if (loop->form != LOOP_LIST) {
        size_t index = position / loop->block_size;
        MPI_Aint offset =
            loop->form == LOOP_STRIDED ? (MPI_Aint)index * loop->stride : loop->offsets[index];
        return (struct block_range){index, offset, index * loop->block_size, loop->block_size,
                                    loop->child};
    }
    size_t low = 0;
    for (size_t high = loop->count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (loop->entries[middle].end > position)
            high = middle;
        else
            low = middle + 1;
    }
    const struct loop_entry *entry = &loop->entries[low];
    size_t start = low == 0 ? 0 : entry[-1].end;
    return (struct block_range){low, entry->offset, start, entry->end - start, entry->child};
}

struct segment creek_mpi_find_segment(const struct loop *loop, size_t position, size_t max_length)
{
    MPI_Aint offset = 0;
    size_t size = loop->size;
    while (loop != NULL) {
        offset += loop->offset;
        if (loop->form == LOOP_CONTIGUOUS)
            break;
        struct block_range block = creek_mpi_find_loop_block(loop, position);
        offset += block.offset;
        position -= block.start;
        size = block.size;
        /* A contiguous block may have been split into several of an indexed loop. */
        for (size_t next = block.index + 1;
             loop->form == LOOP_INDEXED && next < loop->count && size - position < max_length &&
             loop->offsets[next] == block.offset + (MPI_Aint)size;
             next++)
            size += block.size;
        loop = block.child;
    }
    return (struct segment){offset + (MPI_Aint)position, MIN(size - position, max_length)};
}

bool creek_mpi_get_next_segment(struct iterator *iterator, size_t max_length,
                                struct segment *segment)
{
    if (iterator->position == iterator->buffer.bytes)
        return false;
    struct loop storage;
    *segment = creek_mpi_find_segment(get_buffer_loop(&iterator->buffer, &storage),
                                      iterator->position, max_length);
    iterator->position += segment->length;
    return true;
}
