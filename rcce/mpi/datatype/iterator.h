/* Resumable traversal of a buffer's data in type map order. The only state is the packed offset,
 * from which each call finds its block by division or binary search. */
#ifndef RCCE_MPI_ITERATOR_H
#define RCCE_MPI_ITERATOR_H

#include "rcce/mpi/datatype/datatype.h"

#include <sys/param.h>

/* Holds no reference to the buffer's type. To seek, assign `position`. */
struct iterator {
    struct buffer buffer;
    size_t position; /* packed bytes before the next one; at most buffer.bytes */
};

struct segment {
    MPI_Aint offset; /* from buffer.address */
    size_t length;
};

/* Packs the next `capacity` bytes, or all that remain, into `packed`. Returns their count. */
static inline size_t creek_mpi_pack_next(struct iterator *iterator, void *packed, size_t capacity)
{
    size_t length = MIN(capacity, iterator->buffer.bytes - iterator->position);
    creek_mpi_pack_range(&iterator->buffer, iterator->position, packed, length);
    iterator->position += length;
    return length;
}

/* Unpacks the `length` bytes of `packed`, or as many as fit. Returns their count. */
static inline size_t creek_mpi_unpack_next(struct iterator *iterator, const void *packed,
                                           size_t length)
{
    length = MIN(length, iterator->buffer.bytes - iterator->position);
    creek_mpi_unpack_range(&iterator->buffer, iterator->position, packed, length);
    iterator->position += length;
    return length;
}

/* Advances over the next contiguous bytes, at most `max_length`, and describes them in `segment`.
 * Returns false at the end of the buffer. Successive segments may be adjacent. */
bool creek_mpi_get_next_segment(struct iterator *iterator, size_t max_length,
                                struct segment *segment);

/* Returns the basic type of the next byte, which must exist; a pair is two basic types. Stores in
 * `length` a count of packed bytes from there that all have that type. */
const struct datatype *creek_mpi_get_basic_type(const struct iterator *iterator, size_t *length);

#endif
