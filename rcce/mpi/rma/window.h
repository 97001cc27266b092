/* Windows: a segment on each rank (rcce/rma), and the state of this rank's epochs. */
#ifndef RCCE_MPI_WINDOW_H
#define RCCE_MPI_WINDOW_H

#include "rcce/core/progress.h"
#include "rcce/mpi/comm/comm.h"
#include "rcce/rma/rma.h"

#define PLACEMENT_KEY     "creekbed_placement"
#define NONCONTIGUOUS_KEY "alloc_shared_noncontig"

/* This rank's access epoch at one target, apart from fences. */
enum epoch {
    EPOCH_NONE,
    EPOCH_POST_PENDING, /* MPI_Win_start has not yet seen the target's MPI_Win_post */
    EPOCH_STARTED,      /* from here on, accesses may start */
    EPOCH_LOCKED,
    EPOCH_LOCKED_NOCHECK
};

struct window_target {
    alignas(CREEK_LINE_BYTES) uint8_t epoch;
    uint8_t post_count, start_count; /* this rank's calls that named the target, modulo 256 */
    uint32_t size;                   /* UINT32_MAX in a dynamic window */
    uint32_t disp_unit;
    uint64_t ue_mask;
    struct creek_rma_target rma;
};

struct window {
    alignas(CREEK_LINE_BYTES) struct comm *comm; /* private; has the name, attributes and handler */
    int rank_count;
    bool is_in_fence_epoch, has_fence_accesses;
    bool is_started, is_posted, is_locked_all;
    uint8_t call_count; /* see make_occasional_progress */
    int lock_count;     /* targets that are locked */
    uint64_t ue_set;    /* the members */

    uint64_t started_ranks;
    uint64_t posted_ranks; /* those whose MPI_Win_complete is outstanding */
    MPI_Win handle;
    int flavor;
    MPI_Aint size;
    int disp_unit;
    bool is_noncontiguous;
    void *private_memory;           /* allocated by the window, or NULL */
    struct creek_rma_block *blocks; /* two for each rank; rank 0 frees them */
    struct creek_rma_segment segment;
    struct window_target targets[]; /* by rank */
};

extern struct handles creek_mpi_windows;

#define ENTER_WINDOW(object, handle)                                                               \
    struct window *const object = find_handle(&creek_mpi_windows, FIRST_WIN, handle);              \
    if ((object) == NULL || creek_mpi.phase != RUNNING)                                            \
        return creek_mpi_reject_handle(CALL_NAME, handle, MPI_ERR_WIN, "window");                  \
    creek_enter_call(CALL_NAME);                                                                   \
    creek_mpi.error_comm = (object)->comm

#define REQUIRE_ASSERTIONS(assertions, allowed)                                                    \
    REQUIRE(((assertions) & ~(allowed)) == 0, MPI_ERR_ASSERT,                                      \
            "assert is %#x, but may contain only %s", (unsigned)(assertions), #allowed)

/* The value of PLACEMENT_KEY that stands for `placement`. */
static inline const char *get_placement_name(enum creek_rma_placement placement)
{
    if (placement == CREEK_RMA_ADAPTIVE)
        return "adaptive";
    return placement == CREEK_RMA_UNCACHED ? "uncached" : "private";
}

static inline bool is_locked(const struct window_target *target)
{
    return target->epoch >= EPOCH_LOCKED;
}

/* For the calls that programs repeat while they wait for another rank, but that must be cheap. */
static inline void make_occasional_progress(struct window *window)
{
    if (++window->call_count % CREEK_RMA_CALLS_PER_PROGRESS == 0) {
        creek_progress();
        creek_relax();
    }
}

/* Waits until this rank's accesses to the UEs in `ue_set` have taken effect. */
static inline int flush_accesses(uint64_t ue_set)
{
    REQUIRE(creek_rma_flush(ue_set), MPI_ERR_RMA_RANGE,
            "an access was outside the memory that its target has attached");
    return MPI_SUCCESS;
}

/* Reports an error if this rank is in an access epoch of `window` that was begun by MPI_Win_start
 * or a lock, or by a fence after which it has started an access. */
int creek_mpi_require_no_access_epoch(const struct window *window);

creek_rma_combiner creek_mpi_combine_elements;

/* Takes `target` from EPOCH_POST_PENDING to EPOCH_STARTED. */
void creek_mpi_wait_for_post(const struct window *window, struct window_target *target);

#endif
