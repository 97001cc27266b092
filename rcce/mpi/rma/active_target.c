/* Active-target synchronisation: fences, and post, start, complete and wait.
 *
 * MPI_Win_post increments the target's byte of `posts` at each origin, and MPI_Win_complete the
 * origin's byte of `completions` at each target (struct creek_rma_control). The origin does not
 * wait for its commands first: their doorbell precedes that byte, and the target serves them before
 * MPI_Win_wait returns. */
#include "rcce/core/wait.h"
#include "rcce/mpi/rma/window.h"

int creek_mpi_require_no_access_epoch(const struct window *window)
{
    REQUIRE(window->lock_count == 0, MPI_ERR_RMA_SYNC, "the window is locked");
    REQUIRE(!window->is_started, MPI_ERR_RMA_SYNC,
            "MPI_Win_start has no matching MPI_Win_complete");
    REQUIRE(!window->has_fence_accesses, MPI_ERR_RMA_SYNC,
            "accesses since the last MPI_Win_fence need another to complete them");
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_fence, int assertions, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE_ASSERTIONS(assertions, MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE |
                                       MPI_MODE_NOSUCCEED | MPI_MODE_NOCHECK);
    window->has_fence_accesses = false;
    if (window->lock_count != 0 || window->is_started)
        return creek_mpi_require_no_access_epoch(window);
    REQUIRE(!window->is_posted, MPI_ERR_RMA_SYNC, "MPI_Win_post has no matching MPI_Win_wait");
    window->is_in_fence_epoch = (assertions & MPI_MODE_NOSUCCEED) == 0;
    int error = flush_accesses(window->ue_set);
    creek_barrier(&window->comm->members);
    return error;
}

/* Sets `ranks` to the window's ranks of the members of `handle`, a bit for each. */
static int translate_group(const struct window *window, MPI_Group handle, uint64_t *ranks)
{
    FIND_GROUP(group, handle);
    *ranks = 0;
    for (int i = 0; i < group->size; i++) {
        REQUIRE(has_member(&window->comm->local, group->ue[i]), MPI_ERR_GROUP,
                "rank %d of the group is not in the window's group", i);
        *ranks |= 1ULL << window->comm->local.rank_of[group->ue[i]];
    }
    return MPI_SUCCESS;
}

/* Returns the target of the lowest rank in `ranks`, and removes that rank. */
static struct window_target *pop_target(struct window *window, uint64_t *ranks)
{
    struct window_target *target = &window->targets[__builtin_ctzll(*ranks)];
    *ranks &= *ranks - 1;
    return target;
}

static bool has_reached(uint8_t count, uint8_t expected)
{
    return (int8_t)(count - expected) >= 0;
}

MPI_CALL(MPI_Win_post, MPI_Group group, int assertions, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE_ASSERTIONS(assertions, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT);
    REQUIRE(!window->is_posted, MPI_ERR_RMA_SYNC, "MPI_Win_post has no matching MPI_Win_wait");
    TRY(translate_group(window, group, &window->posted_ranks));
    window->is_posted = true;
    for (uint64_t ranks = window->posted_ranks; ranks != 0;) {
        struct window_target *origin = pop_target(window, &ranks);
        origin->rma.remote.control->posts[creek_my_ue] = ++origin->post_count;
    }
    return MPI_SUCCESS;
}

void creek_mpi_wait_for_post(const struct window *window, struct window_target *target)
{
    struct creek_wait wait = creek_wait_on(target->rma.remote.ue, CREEK_COLLECTIVE);
    while (!has_reached(window->segment.descriptor.control->posts[wait.peer], target->start_count))
        creek_wait_step(&wait);
    target->epoch = EPOCH_STARTED;
}

/* The wait for a target's post is deferred to the first access, except in a shared window, which
 * the program may access with loads and stores. */
MPI_CALL(MPI_Win_start, MPI_Group group, int assertions, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE_ASSERTIONS(assertions, MPI_MODE_NOCHECK);
    TRY(creek_mpi_require_no_access_epoch(window));
    TRY(translate_group(window, group, &window->started_ranks));
    window->is_started = true;
    window->is_in_fence_epoch = false;
    for (uint64_t ranks = window->started_ranks; ranks != 0;) {
        struct window_target *target = pop_target(window, &ranks);
        target->start_count++;
        target->epoch = assertions & MPI_MODE_NOCHECK ? EPOCH_STARTED : EPOCH_POST_PENDING;
        if (window->flavor == MPI_WIN_FLAVOR_SHARED && target->epoch == EPOCH_POST_PENDING)
            creek_mpi_wait_for_post(window, target);
    }
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_complete, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE(window->is_started, MPI_ERR_RMA_SYNC, "there is no matching MPI_Win_start");
    window->is_started = false;
    uint64_t ue_set = 0;
    for (uint64_t ranks = window->started_ranks; ranks != 0;) {
        struct window_target *target = pop_target(window, &ranks);
        if (target->epoch == EPOCH_POST_PENDING)
            creek_mpi_wait_for_post(window, target);
        target->epoch = EPOCH_NONE;
        target->rma.remote.control->completions[creek_my_ue] = target->start_count;
        ue_set |= target->ue_mask;
    }
    creek_rma_complete_fetches(ue_set);
    return MPI_SUCCESS;
}

/* Ends the exposure epoch and returns NULL if all its origins have completed. Otherwise returns one
 * that has not. */
static const struct window_target *try_end_exposure(struct window *window)
{
    const struct creek_rma_control *control = window->segment.descriptor.control;
    for (uint64_t ranks = window->posted_ranks; ranks != 0; window->posted_ranks = ranks) {
        const struct window_target *origin = pop_target(window, &ranks);
        if (!has_reached(control->completions[origin->rma.remote.ue], origin->post_count))
            return origin;
    }
    creek_rma_serve_commands();
    window->is_posted = false;
    return NULL;
}

MPI_CALL(MPI_Win_wait, MPI_Win win)
{
    ENTER_WINDOW(window, win);
    REQUIRE(window->is_posted, MPI_ERR_RMA_SYNC, "there is no matching MPI_Win_post");
    for (const struct window_target *origin = try_end_exposure(window); origin != NULL;) {
        const struct window_target *pending = origin;
        struct creek_wait wait = creek_wait_on(origin->rma.remote.ue, CREEK_COLLECTIVE);
        while ((origin = try_end_exposure(window)) == pending)
            creek_wait_step(&wait);
    }
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_test, MPI_Win win, int *flag)
{
    ENTER_WINDOW(window, win);
    REQUIRE_POINTER(flag);
    REQUIRE(window->is_posted, MPI_ERR_RMA_SYNC, "there is no matching MPI_Win_post");
    *flag = try_end_exposure(window) == NULL;
    if (!*flag) {
        creek_progress();
        creek_relax();
    }
    return MPI_SUCCESS;
}
