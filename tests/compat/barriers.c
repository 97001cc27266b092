/* RWTH's barriers: no member leaves one before every member has incremented its entry count. */
#include "tests/check.h"

#include <iRCCE_lib.h>

static iRCCE_AIR *arrivals[3];
static int rounds[3];
static tree_t tree;

static int run_tree_barrier(RCCE_COMM *comm)
{
    return RCCE_tree_barrier(comm, &tree);
}

static void run_barrier(int (*barrier)(RCCE_COMM *), RCCE_COMM *comm, int which)
{
    int result;
    int arrived;
    for (int pause = 0; pause < 20 && rounds[which] % comm->size == comm->my_rank; pause++)
        iRCCE_atomic_read(arrivals[which], &arrived);
    iRCCE_atomic_inc(arrivals[which], NULL);
    do
        result = barrier(comm);
    while (result == RCCE_PENDING);
    CHECK_EQUAL(result, RCCE_SUCCESS);
    iRCCE_atomic_read(arrivals[which], &arrived);
    CHECK(arrived >= ++rounds[which] * comm->size);
}

static int get_parity(int ue, void *)
{
    return ue % 2;
}

static void test_entry_releases_others(void)
{
    int result = RCCE_IAM == 0 ? RCCE_nb_barrier(&RCCE_COMM_WORLD) : RCCE_PENDING;
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK_EQUAL(result, RCCE_PENDING);
    while (RCCE_IAM != 0 && RCCE_nb_barrier(&RCCE_COMM_WORLD) == RCCE_PENDING)
        continue;
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK(RCCE_IAM != 0 || RCCE_nb_barrier(&RCCE_COMM_WORLD) == RCCE_SUCCESS);
}

int main(int argc, char **argv)
{
    static int (*const barriers[])(RCCE_COMM *) = {
        RCCE_dissemination_barrier, RCCE_tournament_barrier, RCCE_tournament_fixed_barrier,
        RCCE_TNS_barrier,           RCCE_AIR_barrier,        RCCE_AIR_barrier2,
        run_tree_barrier,           RCCE_nb_barrier,         RCCE_nb_TNS_barrier,
        RCCE_nb_AIR_barrier};
    RCCE_init(&argc, &argv);
    for (size_t index = 0; index < COUNT_OF(arrivals); index++)
        iRCCE_atomic_alloc(&arrivals[index]);
    RCCE_COMM half;
    RCCE_comm_split(get_parity, NULL, &half);
    CHECK_EQUAL(RCCE_tree_init(&RCCE_COMM_WORLD, &tree, 0), RCCE_ERROR_NUM_UES);
    CHECK_EQUAL(RCCE_tree_init(&RCCE_COMM_WORLD, &tree, 2), RCCE_SUCCESS);
    CHECK_EQUAL(tree.parent, (RCCE_IAM + 1) / 2 - 1);
    CHECK_EQUAL(tree.num_children, (2 * RCCE_IAM + 1 < RCCE_NP) + (2 * RCCE_IAM + 2 < RCCE_NP));
    CHECK(tree.num_children == 0 || tree.child[0] == 2 * RCCE_IAM + 1);

    for (size_t index = 0; index < COUNT_OF(barriers); index++) {
        CHECK_EQUAL(barriers[index](NULL), RCCE_ERROR_COMM_UNDEFINED);
        run_barrier(barriers[index], &RCCE_COMM_WORLD, 2);
        run_barrier(barriers[index], &half, RCCE_IAM % 2);
    }
    /* Until the counts have wrapped. */
    for (int round = 0; round < 300 && RCCE_NP < 4; round++)
        run_barrier(RCCE_nb_barrier, &RCCE_COMM_WORLD, 2);
    test_entry_releases_others();
    return RCCE_finalize();
}
