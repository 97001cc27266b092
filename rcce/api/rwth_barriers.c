/* RWTH's RCCE has a name for each barrier algorithm. Here all are the one barrier. */
#include "rcce/api/call.h"

#include <creekbed/tree_barrier.h>

int RCCE_dissemination_barrier(RCCE_COMM *comm)
{
    return RCCE_barrier(comm);
}

#define SAME_BARRIER __attribute__((alias("RCCE_dissemination_barrier")))
int RCCE_tournament_barrier(RCCE_COMM *comm) SAME_BARRIER;
int RCCE_tournament_fixed_barrier(RCCE_COMM *comm) SAME_BARRIER;
int RCCE_TNS_barrier(RCCE_COMM *comm) SAME_BARRIER;
int RCCE_AIR_barrier(RCCE_COMM *comm) SAME_BARRIER;
int RCCE_AIR_barrier2(RCCE_COMM *comm) SAME_BARRIER;

int RCCE_tree_barrier(RCCE_COMM *comm, tree_t *)
{
    return RCCE_barrier(comm);
}

/* The barrier needs no tree, but a program may walk it. */
int RCCE_tree_init(RCCE_COMM *comm, tree_t *tree, int fanout)
{
    struct creek_group group;
    if (!creek_get_group(comm, &group))
        return creek_report_error(RCCE_ERROR_COMM_UNDEFINED);
    if (tree == NULL)
        return creek_report_error(RCCE_ERROR_VAL_UNDEFINED);
    if (fanout < 1)
        return creek_report_error(RCCE_ERROR_NUM_UES);
    tree->parent = group.rank == 0 ? -1 : group.ue[(group.rank - 1) / fanout];
    tree->num_children = 0;
    for (int rank = 1; rank < group.size; rank++)
        if ((rank - 1) / fanout == group.rank)
            tree->child[tree->num_children++] = group.ue[rank];
    return RCCE_SUCCESS;
}
