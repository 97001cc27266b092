/* The tables that turn handles into objects. A handle is its kind's first handle plus an index. */
#ifndef RCCE_MPI_HANDLES_H
#define RCCE_MPI_HANDLES_H

#include <mpi.h>

#define FIRST_COMM       MPI_COMM_WORLD
#define FIRST_GROUP      MPI_GROUP_EMPTY
#define FIRST_ERRHANDLER MPI_ERRORS_ARE_FATAL
#define FIRST_DATATYPE   MPI_CHAR
#define FIRST_USER_OP    (MPI_NO_OP + 1)
#define FIRST_USER_KEY   (MPI_WIN_MODEL + 1)
#define FIRST_REQUEST    0x47000000
#define FIRST_INFO       (MPI_INFO_ENV + 1)
#define FIRST_MESSAGE    (MPI_MESSAGE_NO_PROC + 1)
#define FIRST_WIN        0x4A000000
#define FIRST_FILE       0x4B000000
#define FIRST_SESSION    0x4C000000

/* The kinds of object that have attributes or error handlers. */
enum object_kind { COMM_OBJECT, TYPE_OBJECT, WIN_OBJECT, FILE_OBJECT };

struct handles {
    unsigned count;
    void **objects;
    unsigned capacity;
    unsigned free_count;
    unsigned *free_indices; /* reusable indices below `count` */
};

__attribute__((always_inline)) static inline void *find_handle(const struct handles *table,
                                                               int first, int handle)
{
    unsigned index = (unsigned)handle - (unsigned)first;
    return index < table->count ? table->objects[index] : NULL;
}

int creek_mpi_add_handle(struct handles *table, int first, void *object);
void creek_mpi_remove_handle(struct handles *table, int first, int handle);

/* The library's own memory. Running out of it ends the run. */
void *creek_mpi_allocate(size_t bytes) __attribute__((malloc, returns_nonnull));
void *creek_mpi_allocate_aligned(size_t bytes) __attribute__((malloc, returns_nonnull));
void *creek_mpi_reallocate(void *memory, size_t bytes) __attribute__((returns_nonnull));
void *creek_mpi_duplicate(const void *original, size_t bytes) __attribute__((returns_nonnull));

#endif
