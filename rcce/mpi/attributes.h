/* Attributes of communicators, datatypes and windows. `owner` is the handle passed to callbacks. */
#ifndef RCCE_MPI_ATTRIBUTES_H
#define RCCE_MPI_ATTRIBUTES_H

#include "rcce/mpi/handles.h"

struct attribute;

/* The bodies of MPI_{Comm,Type,Win}_{create,free}_keyval and _{set,get,delete}_attr, for
 * user-defined keys. An object's `list` starts as NULL. */
int creek_mpi_create_keyval(enum object_kind kind, MPI_Copy_function *copy_fn,
                            MPI_Delete_function *delete_fn, int *keyval, void *extra_state);
int creek_mpi_free_keyval(enum object_kind kind, int *keyval);
int creek_mpi_set_attr(enum object_kind kind, struct attribute **list, int owner, int keyval,
                       void *value);
int creek_mpi_get_attr(enum object_kind kind, struct attribute **list, int keyval, void *value,
                       int *flag);
int creek_mpi_delete_attr(enum object_kind kind, struct attribute **list, int owner, int keyval);

/* Copies `list` into `copies`, which is left empty if a callback fails. */
int creek_mpi_copy_attributes(const struct attribute *list, int owner, struct attribute **copies,
                              int new_owner);

/* Deletes the attributes of `list`, newest first, until a callback fails. */
int creek_mpi_delete_attributes(struct attribute **list, int owner);

#endif
