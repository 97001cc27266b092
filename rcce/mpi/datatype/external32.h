/* The data representation "external32" (MPI 3.1, section 13.5.2). */
#ifndef RCCE_MPI_EXTERNAL32_H
#define RCCE_MPI_EXTERNAL32_H

#include "rcce/mpi/datatype/iterator.h"

/* The external size of the largest basic type, a complex long double. */
#define MAX_EXTERNAL_ELEMENT_BYTES 32

size_t creek_mpi_get_external_size(const struct datatype *type);

/* Convert as many whole basic elements at `iterator` as `external` holds in `length` bytes. Return
 * the count of external bytes. */
size_t creek_mpi_pack_external(struct iterator *iterator, void *external, size_t length);
size_t creek_mpi_unpack_external(struct iterator *iterator, const void *external, size_t length);

#endif
