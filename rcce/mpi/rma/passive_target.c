/* Passive-target synchronisation. A lock lies in shared DRAM, so its target takes no part. */
#include "rcce/mpi/rma/window.h"

#define FIND_LOCKED_TARGET(object, window, rank)                                                   \
    REQUIRE_RANK(rank, (window)->rank_count, MPI_ERR_RANK);                                        \
    struct window_target *const object = &(window)->targets[rank];                                 \
    REQUIRE(is_locked(object), MPI_ERR_RMA_SYNC, "rank %d is not locked", rank)

#define REQUIRE_ANY_LOCK(window)                                                                   \
    REQUIRE((window)->lock_count != 0, MPI_ERR_RMA_SYNC, "no rank is locked")

static void lock_target(struct window *window, struct window_target *target,
                        enum creek_rma_lock_mode mode, int assertions)
{
    target->epoch = assertions & MPI_MODE_NOCHECK ? EPOCH_LOCKED_NOCHECK : EPOCH_LOCKED;
    if (target->epoch == EPOCH_LOCKED)
        creek_rma_acquire_lock(&target->rma.remote.control->lock, mode);
    window->lock_count++;
}

static void unlock_target(struct window *window, struct window_target *target)
{
    if (target->epoch == EPOCH_LOCKED)
        creek_rma_release_lock(&target->rma.remote.control->lock);
    target->epoch = EPOCH_NONE;
    window->lock_count--;
}

MPI_CALL(MPI_Win_lock, int lock_type, int rank, int assertions, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE(lock_type == MPI_LOCK_SHARED || lock_type == MPI_LOCK_EXCLUSIVE, MPI_ERR_LOCKTYPE,
            "lock_type is %d; expected MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE", lock_type);
    REQUIRE_ASSERTIONS(assertions, MPI_MODE_NOCHECK);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    REQUIRE_RANK(rank, window->rank_count, MPI_ERR_RANK);
    if (window->lock_count == 0)
        TRY(creek_mpi_require_no_access_epoch(window));
    struct window_target *target = &window->targets[rank];
    REQUIRE(!is_locked(target), MPI_ERR_RMA_SYNC, "rank %d is already locked", rank);
    lock_target(window, target,
                lock_type == MPI_LOCK_SHARED ? CREEK_RMA_SHARED : CREEK_RMA_EXCLUSIVE, assertions);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_unlock, int rank, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    FIND_LOCKED_TARGET(target, window, rank);
    REQUIRE(!window->is_locked_all, MPI_ERR_RMA_SYNC, "MPI_Win_lock_all needs MPI_Win_unlock_all");
    int error = flush_accesses(target->ue_mask);
    unlock_target(window, target);
    make_occasional_progress(window);
    return error;
}

MPI_CALL(MPI_Win_lock_all, int assertions, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE_ASSERTIONS(assertions, MPI_MODE_NOCHECK);
    TRY(creek_mpi_require_no_access_epoch(window));
    for (int rank = 0; rank < window->rank_count; rank++)
        lock_target(window, &window->targets[rank], CREEK_RMA_SHARED, assertions);
    window->is_locked_all = true;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_unlock_all, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE(window->is_locked_all, MPI_ERR_RMA_SYNC, "there is no matching MPI_Win_lock_all");
    int error = flush_accesses(window->ue_set);
    for (int rank = 0; rank < window->rank_count; rank++)
        unlock_target(window, &window->targets[rank]);
    window->is_locked_all = false;
    make_occasional_progress(window);
    return error;
}

MPI_CALL(MPI_Win_flush, int rank, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    FIND_LOCKED_TARGET(target, window, rank);
    if (creek_rma_pending_ues & target->ue_mask)
        return flush_accesses(target->ue_mask);
    make_occasional_progress(window);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_flush_all, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE_ANY_LOCK(window);
    make_occasional_progress(window);
    return flush_accesses(window->ue_set);
}

MPI_CALL(MPI_Win_flush_local, int rank, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    FIND_LOCKED_TARGET(target, window, rank);
    creek_rma_complete_fetches(target->ue_mask);
    make_occasional_progress(window);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_flush_local_all, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE_ANY_LOCK(window);
    creek_rma_complete_fetches(window->ue_set);
    make_occasional_progress(window);
    return MPI_SUCCESS;
}

/* Window memory is uncached or in its owner's cache alone, so there is nothing to synchronise. */
MPI_CALL(MPI_Win_sync, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    make_occasional_progress(window);
    return MPI_SUCCESS;
}
