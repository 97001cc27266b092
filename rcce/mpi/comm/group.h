/* A group is a value type: communicators and handles each hold a copy of their own. */
#ifndef RCCE_MPI_GROUP_H
#define RCCE_MPI_GROUP_H

#include "rcce/mpi/call.h"

#define NOT_A_MEMBER (-1)

struct group {
    int ue[CREEK_MAX_CORES];          /* by rank */
    int16_t rank_of[CREEK_MAX_CORES]; /* by UE */
    int size;
};

extern struct handles creek_mpi_groups;
extern struct group creek_mpi_empty_group;

static inline bool has_member(const struct group *group, int ue)
{
    return group->rank_of[ue] != NOT_A_MEMBER;
}

/* Cheaper than a copy of creek_mpi_empty_group, since it leaves `ue` as it is. */
void creek_mpi_clear_group(struct group *group);
void creek_mpi_add_member(struct group *group, int ue);

/* Returns the number of members that `group` and `other` have in common. */
int creek_mpi_count_shared(const struct group *group, const struct group *other);

/* Returns MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int creek_mpi_compare_groups(const struct group *first, const struct group *second);

/* Stores a handle to a copy of `group` in `newgroup`. */
int creek_mpi_return_group(const struct group *group, MPI_Group *newgroup);

#define FIND_GROUP(object, handle)                                                                 \
    struct group *const object = find_handle(&creek_mpi_groups, FIRST_GROUP, handle);              \
    REQUIRE_HANDLE((object) != NULL, handle, MPI_ERR_GROUP, "group")

#endif
