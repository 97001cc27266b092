/* The barrier that never waits. Each UE has a byte in every MPB, behind the program's part.
 *
 *   1. On entry a member increments its byte in each member's MPB.
 *   2. It completes once each member's byte in its own MPB has reached that count.
 *
 * So a member that has entered delays no other, however rarely it polls. Counts belong to pairs of
 * UEs, and differ by one at most. */
#include "rcce/api/mpb_space.h"
#include "rcce/api/mpb_stores.h"
#include "rcce/core/progress.h"

int creek_uses_polled_barrier;

static const RCCE_COMM *entered_comm;
static uint8_t barrier_counts[RCCE_MAXNP];

static t_vcharp get_counts(int ue)
{
    return RCCE_comm_buffer[ue] + creek_mpb_space.bytes;
}

static bool has_group_entered(const struct creek_group *group)
{
    t_vcharp counts = get_counts(RCCE_IAM);
    creek_invalidate_mpb_lines();
    for (int rank = 0; rank < group->size; rank++)
        if ((int8_t)(counts[group->ue[rank]] - barrier_counts[group->ue[rank]]) < 0)
            return false;
    return true;
}

int RCCE_nb_barrier(RCCE_COMM *comm)
{
    CREEK_ENTER();
    struct creek_group group;
    if (!creek_get_group(comm, &group))
        return RCCE_error_return(RCCE_debug_synch, RCCE_ERROR_COMM_UNDEFINED);
    if (entered_comm == NULL) {
        entered_comm = comm;
        creek_push_partial_line();
        for (int rank = 0; rank < group.size; rank++)
            creek_signal_byte(get_counts(group.ue[rank]) + RCCE_IAM,
                              ++barrier_counts[group.ue[rank]]);
    }
    if (entered_comm != comm || !has_group_entered(&group)) {
        creek_progress();
        return RCCE_PENDING;
    }
    entered_comm = NULL;
    return RCCE_SUCCESS;
}

int RCCE_nb_TNS_barrier(RCCE_COMM *comm) __attribute__((alias("RCCE_nb_barrier")));
int RCCE_nb_AIR_barrier(RCCE_COMM *comm) __attribute__((alias("RCCE_nb_barrier")));
