/* The shared file pointer, and the mutex that guards it and atomic accesses. Both lie in shared
 * DRAM. */
#ifndef RCCE_MPI_IO_POINTERS_H
#define RCCE_MPI_IO_POINTERS_H

#include "rcce/mpi/io/file.h"

/* Both are collective. The shared pointer starts at rank 0's file->position. */
void creek_mpi_create_shared_state(struct file *file);
void creek_mpi_free_shared_state(const struct file *file);

void creek_mpi_lock_file(const struct file *file);
void creek_mpi_unlock_file(const struct file *file);

/* Adds `etype_count` to the shared pointer, and returns its previous value. */
MPI_Offset creek_mpi_advance_shared_pointer(const struct file *file, MPI_Offset etype_count);

/* Collective, after a barrier. Sets the shared pointer to rank 0's `value`, or adds that if
 * `is_relative`. Returns its previous value. */
MPI_Offset creek_mpi_update_shared_pointer(const struct file *file, MPI_Offset value,
                                           bool is_relative);

#endif
