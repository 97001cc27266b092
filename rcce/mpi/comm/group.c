#include "rcce/mpi/comm/group.h"

#include <stdlib.h>
#include <string.h>

struct handles creek_mpi_groups;
struct group creek_mpi_empty_group = {.rank_of = {[0 ... CREEK_MAX_CORES - 1] = NOT_A_MEMBER}};

void creek_mpi_clear_group(struct group *group)
{
    group->size = 0;
    memset(group->rank_of, NOT_A_MEMBER, sizeof group->rank_of);
}

void creek_mpi_add_member(struct group *group, int ue)
{
    creek_prefetch(&group->ue[group->size]);
    group->rank_of[ue] = (int16_t)group->size;
    group->ue[group->size++] = ue;
}

int creek_mpi_count_shared(const struct group *group, const struct group *other)
{
    int shared = 0;
    for (int rank = 0; rank < group->size; rank++)
        shared += has_member(other, group->ue[rank]);
    return shared;
}

int creek_mpi_compare_groups(const struct group *first, const struct group *second)
{
    if (first->size != second->size || creek_mpi_count_shared(first, second) != first->size)
        return MPI_UNEQUAL;
    return memcmp(first->rank_of, second->rank_of, sizeof first->rank_of) == 0 ? MPI_IDENT
                                                                               : MPI_SIMILAR;
}

int creek_mpi_return_group(const struct group *group, MPI_Group *newgroup)
{
    RETURN_VALUE(newgroup, group->size == 0
                               ? MPI_GROUP_EMPTY
                               : creek_mpi_add_handle(&creek_mpi_groups, FIRST_GROUP,
                                                      creek_mpi_duplicate(group, sizeof *group)));
}

static int get_rank(const struct group *group, int ue)
{
    return has_member(group, ue) ? group->rank_of[ue] : MPI_UNDEFINED;
}

MPI_CALL(MPI_Group_size, MPI_Group handle, int *size)
{
    ENTER();
    FIND_GROUP(group, handle);
    RETURN_VALUE(size, group->size);
}

MPI_CALL(MPI_Group_rank, MPI_Group handle, int *rank)
{
    ENTER();
    FIND_GROUP(group, handle);
    RETURN_VALUE(rank, get_rank(group, creek_my_ue));
}

MPI_CALL(MPI_Group_translate_ranks, MPI_Group group1, int n, const int ranks1[], MPI_Group group2,
         int ranks2[])
{
    ENTER();
    FIND_GROUP(from, group1);
    FIND_GROUP(to, group2);
    REQUIRE_NOT_NEGATIVE(n, MPI_ERR_ARG);
    REQUIRE_ARRAY(ranks1, n);
    REQUIRE_ARRAY(ranks2, n);
    for (int i = 0; i < n; i++) {
        int rank = ranks1[i];
        if (rank != MPI_PROC_NULL)
            REQUIRE_RANK(rank, from->size, MPI_ERR_RANK);
        ranks2[i] = rank == MPI_PROC_NULL ? rank : get_rank(to, from->ue[rank]);
    }
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Group_compare, MPI_Group group1, MPI_Group group2, int *result)
{
    ENTER();
    FIND_GROUP(first, group1);
    FIND_GROUP(second, group2);
    RETURN_VALUE(result, creek_mpi_compare_groups(first, second));
}

/* Appends to `result` each member of `from` whose membership of `filter` is `in_filter`,
 * and stores a handle to it in `newgroup`. */
static int return_filtered(struct group result, const struct group *from,
                           const struct group *filter, bool in_filter, MPI_Group *newgroup)
{
    for (int rank = 0; rank < from->size; rank++)
        if (has_member(filter, from->ue[rank]) == in_filter)
            creek_mpi_add_member(&result, from->ue[rank]);
    return creek_mpi_return_group(&result, newgroup);
}

MPI_CALL(MPI_Group_union, MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    ENTER();
    FIND_GROUP(first, group1);
    FIND_GROUP(second, group2);
    return return_filtered(*first, second, first, false, newgroup);
}

MPI_CALL(MPI_Group_intersection, MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    ENTER();
    FIND_GROUP(first, group1);
    FIND_GROUP(second, group2);
    return return_filtered(creek_mpi_empty_group, first, second, true, newgroup);
}

MPI_CALL(MPI_Group_difference, MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    ENTER();
    FIND_GROUP(first, group1);
    FIND_GROUP(second, group2);
    return return_filtered(creek_mpi_empty_group, first, second, false, newgroup);
}

static int select_range(struct group *selected, const struct group *group, const int range[3])
{
    int first = range[0];
    int last = range[1];
    int stride = range[2];
    REQUIRE(stride > 0 ? first <= last : stride < 0 && first >= last, MPI_ERR_ARG,
            "a range with stride %d cannot run from %d to %d", stride, first, last);
    for (int64_t next = first; stride > 0 ? next <= last : next >= last; next += stride) {
        int rank = (int)next;
        REQUIRE_RANK(rank, group->size, MPI_ERR_RANK);
        REQUIRE(!has_member(selected, group->ue[rank]), MPI_ERR_RANK, "rank %d is listed twice",
                rank);
        creek_mpi_add_member(selected, group->ue[rank]);
    }
    return MPI_SUCCESS;
}

/* Includes or excludes the `n` entries of `ranges`, or of `ranks` if that is NULL. */
static int return_subgroup(MPI_Group handle, int n, const int ranks[], int ranges[][3],
                           bool is_inclusive, MPI_Group *newgroup)
{
    FIND_GROUP(group, handle);
    REQUIRE_NOT_NEGATIVE(n, MPI_ERR_ARG);
    if (ranges == NULL)
        REQUIRE_ARRAY(ranks, n);
    struct group selected = creek_mpi_empty_group;
    for (int i = 0; i < n; i++)
        TRY(select_range(&selected, group,
                         ranges != NULL ? ranges[i] : (int[]){ranks[i], ranks[i], 1}));
    return is_inclusive ? creek_mpi_return_group(&selected, newgroup)
                        : return_filtered(creek_mpi_empty_group, group, &selected, false, newgroup);
}

MPI_CALL(MPI_Group_incl, MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    ENTER();
    return return_subgroup(group, n, ranks, NULL, true, newgroup);
}

MPI_CALL(MPI_Group_excl, MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    ENTER();
    return return_subgroup(group, n, ranks, NULL, false, newgroup);
}

MPI_CALL(MPI_Group_range_incl, MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    ENTER();
    return return_subgroup(group, n, NULL, ranges, true, newgroup);
}

MPI_CALL(MPI_Group_range_excl, MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    ENTER();
    return return_subgroup(group, n, NULL, ranges, false, newgroup);
}

MPI_CALL(MPI_Group_free, MPI_Group *group)
{
    ENTER();
    REQUIRE_POINTER(group);
    FIND_GROUP(freed, *group);
    if (*group != MPI_GROUP_EMPTY) {
        creek_mpi_remove_handle(&creek_mpi_groups, FIRST_GROUP, *group);
        free(freed);
    }
    *group = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
