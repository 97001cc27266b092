/* Data representations: how the basic elements of a buffer are stored in a file. */
#ifndef RCCE_MPI_IO_DATAREP_H
#define RCCE_MPI_IO_DATAREP_H

#include "rcce/mpi/datatype/iterator.h"

enum file_direction { READ, WRITE };

struct datarep {
    const char *name;
    bool is_external32;
    /* The program's functions; NULL in a predefined representation. */
    MPI_Datarep_conversion_function *convert[2]; /* by enum file_direction */
    MPI_Datarep_extent_function *get_extent;
    void *extra_state;
    const struct datarep *next;
};

extern const struct datarep creek_mpi_native_datarep;

/* Returns NULL if no representation has this `name`. */
const struct datarep *creek_mpi_find_datarep(const char *name);

static inline bool is_native(const struct datarep *datarep)
{
    return !datarep->is_external32 && datarep->get_extent == NULL;
}

/* Consecutive basic elements of a buffer. */
struct chunk {
    size_t element_count, packed_bytes, file_bytes;
};

/* Stores in `chunk` the elements at `iterator` that fit in `capacity` bytes of a file. A native
 * chunk may end within an element, and has no element_count. */
int creek_mpi_measure_chunk(const struct datarep *datarep, struct iterator iterator,
                            size_t capacity, struct chunk *chunk);

/* Stores in `size` the bytes that the data of one `type` takes in a file. */
int creek_mpi_get_stored_size(const struct datarep *datarep, struct datatype *type, size_t *size);

/* Converts `chunk` between `iterator`, which it advances, and `file_data`. `element_index` is the
 * count of elements before it. */
int creek_mpi_convert_chunk(const struct datarep *datarep, enum file_direction direction,
                            struct iterator *iterator, const struct chunk *chunk,
                            size_t element_index, void *file_data);

#endif
