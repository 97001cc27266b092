/* Collectives across the wrap of every count: phases, sequence numbers, a team's count of barriers,
 * and the pairs' counts of signals. */
#include "rcce/coll/coll.h"
#include "tests/check.h"

#include <RCCE.h>

enum { ROUND_COUNT = 256 };

static void run_collectives(RCCE_COMM *comm)
{
    for (int round = 0; round < ROUND_COUNT; round++) {
        int root = round / 11 % comm->size;
        int value = comm->my_rank == root ? round : -1;
        int sum = 0;
        RCCE_bcast((char *)&value, sizeof value, root, *comm);
        CHECK_EQUAL(value, round);
        if (round % 13 < 2) {
            RCCE_allreduce((char *)&value, (char *)&sum, 1, RCCE_INT, RCCE_SUM, *comm);
            CHECK_EQUAL(sum, round * comm->size);
        } else if (round % 13 == 2) {
            for (int repeat = 0; repeat < 8; repeat++)
                RCCE_barrier(comm);
        }
    }
}

static int is_last_ue(int ue, void *)
{
    return ue == RCCE_num_ues() - 1;
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    /* The low three bits are the parity and the phase. */
    creek_chip_team.barrier_count |= -64U;
    run_collectives(&RCCE_COMM_WORLD);
    CHECK(creek_world_group.team == NULL || creek_chip_team.barrier_count < 4 * ROUND_COUNT);
    RCCE_COMM subgroup;
    RCCE_comm_split(is_last_ue, NULL, &subgroup);
    run_collectives(&subgroup);
    return RCCE_finalize();
}
