#include "rcce/coll/sync_word.h"

#include "libc_glue/host/host.h"
#include "rcce/coll/algorithms.h"
#include "rcce/core/wait.h"

void creek_report_mismatch(int ue)
{
    creek_fatal("%s: UE %d is in another collective, or gave another length, root or communicator",
                creek_core.call, ue);
}

static bool is_in_phase(uint32_t flag, uint32_t sync_word)
{
    return ((flag ^ sync_word) & CREEK_SYNC_PHASE) == 0;
}

uint32_t creek_wait_for_sync_word(const struct creek_team *team, const volatile uint32_t *flag,
                                  uint32_t sync_word, int ue)
{
    uint32_t other = *flag;
    if (!is_in_phase(other, sync_word))
        other = creek_poll_change(flag, other, creek_core.spin_limit);
    while (creek_executor.yield != NULL && !is_in_phase(other, sync_word))
        other = creek_executor.yield(flag, other);
    if (!is_in_phase(other, sync_word)) {
        struct creek_wait wait = creek_wait_on(ue, CREEK_COLLECTIVE);
        while (!is_in_phase(other = creek_wait_poll(&wait, flag, other), sync_word))
            if (wait.reported && team != NULL)
                creek_check_barrier_flags(team, sync_word);
    }

    uint32_t value_mask = (sync_word & CREEK_SYNC_HAS_VALUE) != 0 ? CREEK_SYNC_VALUE : 0;
    if ((other ^ sync_word) & ~(CREEK_SYNC_POOL_BUSY | value_mask))
        creek_report_mismatch(ue);
    return ((other & value_mask) > (sync_word & value_mask) ? other : sync_word) |
           ((other | sync_word) & CREEK_SYNC_POOL_BUSY);
}
