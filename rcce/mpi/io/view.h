/* File views. A view is copies of its filetype, from its displacement on; a data offset counts
 * only the bytes that those copies select. */
#ifndef RCCE_MPI_IO_VIEW_H
#define RCCE_MPI_IO_VIEW_H

#include "rcce/mpi/io/datarep.h"

#include <sys/types.h>

struct view {
    MPI_Offset displacement;
    struct datatype *etype, *filetype; /* the view holds a reference to each */
    const struct datarep *datarep;
    size_t etype_bytes; /* in the file */
};

struct view creek_mpi_make_default_view(void);
void creek_mpi_release_view(const struct view *view);

/* Reports an error unless the etype at `offset`, and `etype_count` more, lie below 2^63 bytes. */
int creek_mpi_check_view_range(const struct view *view, MPI_Offset offset, MPI_Offset etype_count);

/* Returns the byte offset in the file of the etype at `offset`. */
MPI_Offset creek_mpi_get_byte_offset(const struct view *view, MPI_Offset offset);

/* Returns the offset of the first etype that starts at or after byte `file_size`. */
MPI_Offset creek_mpi_find_view_end(const struct view *view, MPI_Offset file_size);

/* Transfers `length` bytes between `data` and the view, from `data_offset` on. Returns their count,
 * which is less at the end of the file, or -1 with errno. */
ssize_t creek_mpi_transfer_view(const struct view *view, int descriptor,
                                enum file_direction direction, MPI_Offset data_offset, char *data,
                                size_t length);

#endif
