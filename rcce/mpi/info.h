#ifndef RCCE_MPI_INFO_H
#define RCCE_MPI_INFO_H

#include <mpi.h>

MPI_Info creek_mpi_create_info(void);

/* Reports an error unless `info` is a valid handle or MPI_INFO_NULL. */
int creek_mpi_check_hints(MPI_Info info);

/* Returns the value of `key`, or NULL. `handle` has passed creek_mpi_check_hints. */
const char *creek_mpi_get_hint(MPI_Info handle, const char *key);
void creek_mpi_set_hint(MPI_Info info, const char *key, const char *value);

#endif
