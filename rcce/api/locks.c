/* The test-and-set registers, one per core. The runtime takes none of them for messages. */
#include "rcce/api/call.h"

#include "arch/scc/locks.h"

#include <SCC_API.h>

int creek_uses_locks;

#define MINIMUM_BACKOFF 64u /* cycles */
#define MAXIMUM_BACKOFF 4096u

t_vcharp virtual_lockaddress[RCCE_MAXNP];    /* at the chip's addresses, for programs */
static volatile uint32_t *locks[RCCE_MAXNP]; /* in the runtime's register window */

__attribute__((constructor(101))) static void find_locks(void)
{
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++) {
        uint32_t core = creek_boot.core_of_ue[ue];
        virtual_lockaddress[ue] =
            (t_vcharp)(CRB_ADDR(X_PID(core), Y_PID(core)) + (Z_PID(core) == 0 ? LOCK0 : LOCK1));
        locks[ue] = creek_get_lock_register((int)core);
    }
}

__attribute__((cold, noinline)) static int report_invalid_id(void)
{
    return RCCE_error_return(RCCE_debug_synch, RCCE_ERROR_ID);
}

/* Spins for `limit` / 2 to `limit` cycles, which desynchronises competing cores. */
static void pause_up_to(uint32_t limit)
{
    uint32_t start = (uint32_t)creek_read_cycle_counter();
    uint32_t cycles = limit - start % (limit / 2);
    while ((uint32_t)creek_read_cycle_counter() - start < cycles)
        creek_relax();
}

__attribute__((noinline)) static int wait_for_lock(int ue, bool backs_off, const char *call)
{
    creek_core.call = call;
    struct creek_wait wait = creek_wait_on(CREEK_ANY_PEER, CREEK_MEMORY);
    uint32_t pause = MINIMUM_BACKOFF;
    do {
        creek_wait_step(&wait);
        if (backs_off)
            pause_up_to(pause < MAXIMUM_BACKOFF ? pause *= 2 : pause);
    } while (!creek_try_lock_register(locks[ue]));
    return RCCE_SUCCESS;
}

/* Only a wait needs the name of the call, and taking a free lock has no time to store it. */
static inline int acquire_lock(int ue, bool backs_off, const char *call)
{
    if (!creek_is_ue(ue))
        return report_invalid_id();
    if (__builtin_expect(creek_try_lock_register(locks[ue]), 1))
        return RCCE_SUCCESS;
    return wait_for_lock(ue, backs_off, call);
}

int RCCE_acquire_lock(int ue)
{
    return acquire_lock(ue, false, __func__);
}

int RCCE_backoff_lock(int ue)
{
    return acquire_lock(ue, true, __func__);
}

int RCCE_try_lock(int ue)
{
    CREEK_ENTER_ANY_CONTEXT();
    if (!creek_is_ue(ue))
        return report_invalid_id();
    if (creek_try_lock_register(locks[ue]))
        return RCCE_SUCCESS;
    creek_progress();
    creek_relax();
    return RCCE_PENDING;
}

int RCCE_release_lock(int ue)
{
    if (!creek_is_ue(ue))
        return report_invalid_id();
    creek_release_lock_register(locks[ue]);
    return RCCE_SUCCESS;
}

/* A tree lock is its first member's lock: backing off spreads the load as a tree would. */
int RCCE_acquire_treelock(RCCE_COMM *comm)
{
    struct creek_group group;
    return creek_get_group(comm, &group) ? acquire_lock(group.ue[0], true, __func__)
                                         : creek_report_error(RCCE_ERROR_COMM_UNDEFINED);
}

int RCCE_release_treelock(RCCE_COMM *comm)
{
    struct creek_group group;
    return creek_get_group(comm, &group) ? RCCE_release_lock(group.ue[0])
                                         : creek_report_error(RCCE_ERROR_COMM_UNDEFINED);
}
