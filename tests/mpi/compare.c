/* MPI_Comm_compare and the group operations, on 4 ranks or more. */
#include "tests/mpi/support/world.h"

static int compare_comms(MPI_Comm first, MPI_Comm second)
{
    int forwards = -1;
    int backwards = -1;
    MPI_Comm_compare(first, second, &forwards);
    MPI_Comm_compare(second, first, &backwards);
    CHECK_EQUAL(forwards, backwards);
    return forwards;
}

static void check_intracomms(void)
{
    MPI_Comm copy = duplicate_comm(WORLD);
    CHECK_EQUAL(compare_comms(WORLD, WORLD), MPI_IDENT);
    CHECK_EQUAL(compare_comms(copy, copy), MPI_IDENT);
    CHECK_EQUAL(compare_comms(WORLD, copy), MPI_CONGRUENT);
    CHECK_EQUAL(compare_comms(WORLD, split_comm(WORLD, 0, -world_rank)), MPI_SIMILAR);
    CHECK_EQUAL(
        compare_comms(WORLD,
                      split_comm(WORLD, 0, world_rank == world_size - 2 ? world_size : world_rank)),
        MPI_SIMILAR);
    CHECK_EQUAL(compare_comms(WORLD, MPI_COMM_SELF), MPI_UNEQUAL);
    CHECK_EQUAL(compare_comms(split_comm(WORLD, world_rank, 0), MPI_COMM_SELF), MPI_CONGRUENT);
    /* The same size, but other members. */
    CHECK_EQUAL(compare_comms(split_comm(WORLD, world_rank / 2, 0),
                              split_comm(WORLD, world_rank / 4 * 2 + world_rank % 2, 0)),
                world_rank / 4 * 4 + 1 == world_size ? MPI_CONGRUENT : MPI_UNEQUAL);
}

static void check_intercomms(void)
{
    MPI_Comm intercomm = create_intercomm(2, false, false);
    CHECK_EQUAL(compare_comms(intercomm, intercomm), MPI_IDENT);
    CHECK_EQUAL(compare_comms(intercomm, duplicate_comm(intercomm)), MPI_CONGRUENT);
    CHECK_EQUAL(compare_comms(intercomm, create_intercomm(2, false, false)), MPI_CONGRUENT);
    CHECK_EQUAL(compare_comms(intercomm, create_intercomm(2, true, false)), MPI_SIMILAR);
    CHECK_EQUAL(compare_comms(intercomm, create_intercomm(2, false, true)), MPI_SIMILAR);
    CHECK_EQUAL(compare_comms(intercomm, create_intercomm(2, true, true)), MPI_SIMILAR);
    CHECK_EQUAL(compare_comms(intercomm, create_intercomm(1, false, false)), MPI_UNEQUAL);
    CHECK_EQUAL(compare_comms(intercomm, WORLD), MPI_UNEQUAL);
    CHECK_EQUAL(compare_comms(intercomm, split_comm(WORLD, world_rank < 2, world_rank)),
                MPI_UNEQUAL);

    /* One side is congruent, or similar, and the other lacks a member. */
    for (int key = -1; key <= 1; key += 2) {
        MPI_Comm smaller = split_comm(intercomm, world_rank == world_size - 1 ? MPI_UNDEFINED : 0,
                                      key * world_rank);
        if (world_rank != world_size - 1)
            CHECK_EQUAL(compare_comms(intercomm, smaller), MPI_UNEQUAL);
    }
}

struct list {
    int size;
    int rank[MAX_RANKS];
};

static MPI_Group world_group;

static bool has_rank(const struct list *list, int rank)
{
    for (int i = 0; i < list->size; i++)
        if (list->rank[i] == rank)
            return true;
    return false;
}

static struct list filter_ranks(struct list prefix, const struct list *from,
                                const struct list *other, bool in_other)
{
    for (int i = 0; i < from->size; i++)
        if (has_rank(other, from->rank[i]) == in_other)
            prefix.rank[prefix.size++] = from->rank[i];
    return prefix;
}

static struct list make_random_list(uint32_t *seed)
{
    struct list list = {0};
    for (uint32_t attempts = check_random(seed) % (uint32_t)(3 * world_size); attempts > 0;
         attempts--) {
        int rank = (int)(check_random(seed) % (uint32_t)world_size);
        if (!has_rank(&list, rank))
            list.rank[list.size++] = rank;
    }
    return list;
}

static MPI_Group create_group(const struct list *list)
{
    MPI_Group group;
    MPI_Group_incl(world_group, list->size, list->rank, &group);
    return group;
}

static void check_group(MPI_Group group, struct list expected)
{
    int size;
    int rank;
    MPI_Group_size(group, &size);
    CHECK_EQUAL(size, expected.size);
    CHECK_EQUAL(group == MPI_GROUP_EMPTY, size == 0);
    for (int i = 0; i < size; i++) {
        MPI_Group_translate_ranks(group, 1, &i, world_group, &rank);
        CHECK_EQUAL(rank, expected.rank[i]);
    }
    MPI_Group_rank(group, &rank);
    CHECK(has_rank(&expected, world_rank) ? expected.rank[rank] == world_rank
                                          : rank == MPI_UNDEFINED);
    MPI_Group_free(&group);
    CHECK_EQUAL(group, MPI_GROUP_NULL);
}

static void check_groups(void)
{
    const struct list empty = {0};
    struct list all = {0};
    for (; all.size < world_size; all.size++)
        all.rank[all.size] = all.size;
    uint32_t seed = 1 + (uint32_t)world_rank;
    MPI_Group result;
    MPI_Comm_group(WORLD, &world_group);
    for (int round = 0; round < 400 / world_size; round++) {
        struct list a = make_random_list(&seed);
        struct list b = make_random_list(&seed);
        MPI_Group first = create_group(&a);
        MPI_Group second = create_group(&b);
        MPI_Group_union(first, second, &result);
        check_group(result, filter_ranks(a, &b, &a, false));
        MPI_Group_intersection(first, second, &result);
        check_group(result, filter_ranks(empty, &a, &b, true));
        MPI_Group_difference(first, second, &result);
        check_group(result, filter_ranks(empty, &a, &b, false));
        MPI_Group_excl(world_group, a.size, a.rank, &result);
        check_group(result, filter_ranks(empty, &all, &a, false));

        int relation;
        bool same_members = a.size == b.size && filter_ranks(empty, &a, &b, false).size == 0;
        bool same_order = same_members && memcmp(&a, &b, sizeof a) == 0;
        MPI_Group_compare(first, second, &relation);
        CHECK_EQUAL(relation, same_order ? MPI_IDENT : same_members ? MPI_SIMILAR : MPI_UNEQUAL);
        check_group(first, a);
        check_group(second, b);
    }
    int ranges[2][3] = {{3, 0, -2}, {0, 0, 1}};
    struct list ranged = {3, {3, 1, 0}};
    MPI_Group_range_incl(world_group, 2, ranges, &result);
    check_group(result, ranged);
    MPI_Group_range_excl(world_group, 2, ranges, &result);
    check_group(result, filter_ranks(empty, &all, &ranged, false));
}

int main(void)
{
    init_world();
    check_intracomms();
    check_intercomms();
    check_groups();
    return MPI_Finalize();
}
