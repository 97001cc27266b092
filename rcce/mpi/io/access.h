/* Reading and writing. Every access, collective or not, is complete when its call returns. */
#ifndef RCCE_MPI_IO_ACCESS_H
#define RCCE_MPI_IO_ACCESS_H

#include "rcce/mpi/io/file.h"

/* The unchecked arguments of a call. */
struct access {
    const char *call;
    MPI_File fh;
    enum file_direction direction;
    enum positioning positioning;
    MPI_Offset offset;
    const void *buf;
    int count;
    MPI_Datatype datatype;
};

/* Takes the other fields from the parameters of the enclosing call. */
#define ACCESS(direction, positioning, offset)                                                     \
    (&(struct access){CALL_NAME, fh, direction, positioning, offset, buf, count, datatype})

int creek_mpi_access_file(const struct access *access, MPI_Status *status);
int creek_mpi_start_file_access(const struct access *access, MPI_Request *request);
int creek_mpi_begin_split_access(const struct access *access);
int creek_mpi_end_split_access(const char *call, MPI_File fh, enum file_direction direction,
                               enum positioning positioning, MPI_Status *status);

#endif
