/* The collective engine behind RCCE, iRCCE, MPI and the kernels; see docs/collectives.md. Every
 * member of a group makes the same calls in the same order; members that disagree on the call, its
 * length, its root or the group's id end the run. Any call may synchronise the group, and all are
 * safe while requests are pending. */
#ifndef RCCE_COLL_COLL_H
#define RCCE_COLL_COLL_H

#include "rcce/coll/buffer.h"
#include "rcce/coll/reduction.h"
#include "rcce/coll/team.h"

/* In place of a root: every rank. */
#define CREEK_ALL_RANKS (-1)

/* Collective over all UEs, after creek_init_transport. Later calls do nothing. */
void creek_init_collectives(void) __attribute__((cold));

void creek_barrier(const struct creek_group *group);
void creek_broadcast(const struct creek_group *group, void *data, size_t bytes, int root);
/* creek_broadcast for `data` that may have a `packer`, if it is longer than CREEK_MPB_BYTES. */
void creek_broadcast_pipeline(const struct creek_group *group, struct creek_span data,
                              const struct creek_packer *packer, int root);

/* Reduces `count` elements into `out` on `root`, or with the same bits on CREEK_ALL_RANKS. `out`
 * may be `in`, which is otherwise not modified. */
void creek_reduce(const struct creek_group *group, const void *in, void *out, size_t count,
                  const struct creek_reduction *reduction, int root);

/* Rank r gets counts[r] elements of the result. `out` may be `in`. */
void creek_reduce_scatter(const struct creek_group *group, const void *in, void *out,
                          const int *counts, const struct creek_reduction *reduction);

/* A prefix reduction. Unless `is_inclusive`, rank 0's `out` is unused. `out` may be `in`. */
void creek_scan(const struct creek_group *group, const void *in, void *out, size_t count,
                const struct creek_reduction *reduction, bool is_inclusive);

/* A CREEK_GATHER or CREEK_SCATTER of a block from or to each rank. With CREEK_ALL_RANKS as `root`
 * they are allgather and all-to-all. A block whose source and destination are one address is not
 * copied; otherwise the buffers of an all-to-all must not overlap. */
void creek_move_blocks(const struct creek_group *group, enum creek_collective_kind kind,
                       const struct creek_buffer *in, const struct creek_buffer *out, int root);

/* creek_move_blocks for contiguous blocks of `bytes` that lie side by side. */
static inline void creek_gather(const struct creek_group *group, const void *in, void *out,
                                size_t bytes, int root)
{
    struct creek_buffer block = creek_make_buffer(in, bytes, 0);
    struct creek_buffer blocks = creek_make_buffer(out, bytes, bytes);
    creek_move_blocks(group, CREEK_GATHER, &block, &blocks, root);
}

static inline void creek_scatter(const struct creek_group *group, const void *in, void *out,
                                 size_t bytes, int root)
{
    struct creek_buffer blocks = creek_make_buffer(in, bytes, bytes);
    struct creek_buffer result = creek_make_buffer(out, bytes, root == CREEK_ALL_RANKS ? bytes : 0);
    creek_move_blocks(group, CREEK_SCATTER, &blocks, &result, root);
}

static inline void creek_allgather(const struct creek_group *group, const void *in, void *out,
                                   size_t bytes)
{
    creek_gather(group, in, out, bytes, CREEK_ALL_RANKS);
}

/* `rank` sent `sent_bytes` for a block of `capacity`. */
struct creek_truncation {
    int rank;
    size_t sent_bytes, capacity;
};

/* The v variants, whose blocks differ in length. `out` has spans wherever it is received into, and
 * the call overwrites their lengths. A block may be shorter than its span; a longer one is cut and
 * recorded in `truncation`, which is otherwise not modified. */
void creek_gatherv(const struct creek_group *group, const struct creek_buffer *in,
                   const struct creek_buffer *out, int root, struct creek_truncation *truncation);

/* Returns false on all members, and moves only their own blocks, if a few blocks are much longer
 * than the others. Messages are then faster. */
bool creek_scatterv(const struct creek_group *group, const struct creek_buffer *in,
                    const struct creek_buffer *out, int root, struct creek_truncation *truncation);

/* Collectives that do not block their caller. A queue runs its tasks one after another, so all
 * members must start them in the same order. Different queues are independent. They are numbered
 * alike on all members, and the first is open from the start, for all UEs. */
#define CREEK_WORLD_QUEUE 0
#define CREEK_QUEUE_COUNT 5

struct creek_background_task {
    /* Makes collective calls on `group`, which is the queue's, and otherwise waits only by
     * yielding. */
    void (*run)(struct creek_background_task *task, const struct creek_group *group);
    /* Called after `run`, in progress or before creek_start_background_task returns. */
    void (*finish)(struct creek_background_task *task);
    struct creek_background_task *next;
};

/* A program with MPB space of its own has no free lines for the queues' teams. */
static inline bool creek_has_background(void)
{
    return creek_world_group.team != NULL && creek_layout.program_bytes == 0;
}

/* Reserves the first free queue from `number` on for `group`, which has several members and must
 * outlive the reservation. Returns its number, or CREEK_QUEUE_COUNT. `id` is equal on all members.
 * The queue takes tasks once all members are known to have reserved the same number. */
int creek_reserve_queue(int number, const struct creek_group *group, uint32_t id);

/* Ends this member's reservation of queue `number`, which has no task. */
void creek_release_queue(int number);

CREEK_IN_REGISTERS void creek_start_background_task(int number, struct creek_background_task *task);

/* For a task's `run`: suspends it until progress finds that `flag` is not `old`. Returns its value.
 */
uint32_t creek_yield_until_change(const volatile uint32_t *flag, uint32_t old);

/* For a task's `run`: calls `function`, which must not make progress, on the program's stack. */
void creek_call_on_main_stack(void (*function)(void *argument), void *argument);

#endif
