/* What the datatype constructors share. */
#ifndef RCCE_MPI_CONSTRUCTOR_H
#define RCCE_MPI_CONSTRUCTOR_H

#include "rcce/mpi/datatype/datatype.h"

#define MAX_INTEGER_ARGUMENTS 6

/* A constructor's arguments, in the order in which MPI_Type_get_contents returns them. */
struct arguments {
    int combiner;
    struct {
        const int *values;
        int count;
    } integers[MAX_INTEGER_ARGUMENTS];
    const MPI_Aint *addresses;
    int address_count;
    const MPI_Datatype *types;
    int type_count;
};

/* The copy of them that a type keeps. */
struct type_contents {
    int combiner;
    int integer_count, address_count, type_count;
    int *integers;
    MPI_Aint *addresses;
    struct datatype *types[];
};

/* Returns a type with one reference, no blocks yet, and space for `max_blocks`. */
struct datatype *creek_mpi_create_type(int max_blocks, int repeats, MPI_Aint stride);
void creek_mpi_add_block(struct datatype *type, MPI_Aint displacement, int count,
                         struct datatype *element);

/* Computes the size and bounds of `type` from its blocks. Fails if the size exceeds INT_MAX. */
int creek_mpi_measure_type(struct datatype *type);

static inline void resize_type(struct datatype *type, MPI_Aint lb, MPI_Aint extent)
{
    type->lb = lb;
    type->extent = extent;
    type->marked_lb = type->marked_ub = true;
}

/* Releases the caller's reference to `type`, and returns `error`. If that is MPI_SUCCESS, first
 * records `arguments` in the type and stores a handle in `newtype`. */
int creek_mpi_publish_type(struct datatype *type, int error, const struct arguments *arguments,
                           MPI_Datatype *newtype);

/* Creates a type with the type map of `oldtype`, committed if that is. */
int creek_mpi_clone_type(struct datatype *oldtype, const struct arguments *arguments,
                         MPI_Datatype *newtype);

/* Returns the handle of `type`, which the program must free once more unless it is predefined. */
MPI_Datatype creek_mpi_acquire_type_handle(struct datatype *type);

/* Returns memory that is freed with `type`. */
void *creek_mpi_allocate_in_type(struct datatype *type, size_t bytes)
    __attribute__((returns_nonnull));

#endif
