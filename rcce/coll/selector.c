/* The entry points of barrier, reductions, gather and scatter. Each describes its call, and runs
 * the selected algorithm. */
#include "rcce/coll/staging.h"

#include <string.h>

/* `functions` has those of `kind`, by algorithm. The caller closes the staging buffers. */
__attribute__((always_inline)) static inline void
run_selected(struct creek_collective *call, enum creek_collective_kind kind,
             creek_algorithm_function *const functions[])
{
    enum creek_algorithm algorithm;
    for (unsigned rejected = 0;; rejected |= 1U << algorithm) {
        algorithm = creek_select_algorithm(kind, call->group->size, call->bytes, rejected);
        if (algorithm >= CREEK_LINEAR)
            creek_open_staging(call);
        if (functions[algorithm](call))
            return;
    }
}

CREEK_HOT_CODE void creek_barrier(const struct creek_group *group)
{
    if (group->size == 1)
        return;
    uint32_t signature = creek_make_signature(CREEK_BARRIER, 0, 0) + group->context;
    struct creek_team *team = creek_get_team(group);
    if (team != NULL)
        creek_barrier_two_level(team, creek_advance_sequence(team, signature));
    else
        creek_create_team(group, signature);
}

static bool run_reduction(struct creek_collective *call)
{
    static creek_algorithm_function *const functions[] = {
        [CREEK_RECURSIVE_MULTIPLYING] = creek_reduce_recursive_multiplying,
        [CREEK_MULTI_LANE] = creek_reduce_multi_lane,
        [CREEK_LINEAR] = creek_reduce_linear,
        [CREEK_TWO_LEVEL] = creek_reduce_two_level,
        [CREEK_RABENSEIFNER] = creek_reduce_rabenseifner};
    CREEK_ASSERT(call->reduction->element_bytes - 1 < CREEK_MAX_ELEMENT_BYTES);
    run_selected(call, CREEK_REDUCE, functions);
    creek_close_staging(call);
    return true;
}

CREEK_HOT_CODE void creek_reduce(const struct creek_group *group, const void *in, void *out,
                                 size_t count, const struct creek_reduction *reduction, int root)
{
    size_t bytes = count * reduction->element_bytes;
    if (group->size == 1) {
        memmove(out, in, bytes);
        return;
    }
    size_t result_bytes = root == CREEK_ALL_RANKS || root == group->rank ? bytes : 0;
    /* The first rule, for one line, is applied here, with the call in registers. */
    if (bytes <= CREEK_LINE_PAYLOAD && reduction->commutative &&
        creek_forced_algorithms[CREEK_REDUCE] == CREEK_AUTOMATIC && creek_get_team(group) != NULL) {
        struct creek_collective line;
        creek_begin_collective(&line, group, CREEK_REDUCE, bytes, root);
        const char *result = creek_reduce_line(line.team, line.sync_word, in, count, reduction);
        creek_copy_bytes(out, result, result_bytes);
        return;
    }
    struct creek_collective call;
    creek_begin_collective(&call, group, CREEK_REDUCE, bytes, root);
    call.reduction = reduction;
    call.in = in;
    call.out = out;
    call.result_start = 0;
    call.result_end = result_bytes;
    run_reduction(&call);
}

void creek_reduce_scatter(const struct creek_group *group, const void *in, void *out,
                          const int *counts, const struct creek_reduction *reduction)
{
    static creek_algorithm_function *const functions[] = {
        [CREEK_AS_REDUCE] = run_reduction, [CREEK_PAIRWISE] = creek_reduce_scatter_pairwise};
    if (group->size == 1) {
        creek_reduce(group, in, out, (size_t)counts[0], reduction, 0);
        return;
    }
    size_t first = 0;
    for (int rank = 0; rank < group->rank; rank++)
        first += (size_t)counts[rank];
    size_t count = first;
    for (int rank = group->rank; rank < group->size; rank++)
        count += (size_t)counts[rank];
    struct creek_collective call;
    creek_begin_collective(&call, group, CREEK_REDUCE_SCATTER, count * reduction->element_bytes,
                           CREEK_ALL_RANKS);
    call.reduction = reduction;
    call.in = in;
    call.out = out;
    call.result_start = first * reduction->element_bytes;
    call.result_end = call.result_start + (size_t)counts[group->rank] * reduction->element_bytes;
    call.counts = counts;
    run_selected(&call, CREEK_REDUCE_SCATTER, functions);
    creek_close_staging(&call);
}

CREEK_HOT_CODE void creek_move_blocks(const struct creek_group *group,
                                      enum creek_collective_kind kind,
                                      const struct creek_buffer *in, const struct creek_buffer *out,
                                      int root)
{
    static creek_algorithm_function *const gathers[] = {[CREEK_LINEAR] = creek_gather_linear,
                                                        [CREEK_TWO_LEVEL] = creek_gather_two_level};
    static creek_algorithm_function *const scatters[] = {[CREEK_LINEAR] = creek_scatter_linear,
                                                         [CREEK_TWO_LEVEL] =
                                                             creek_alltoall_two_level,
                                                         [CREEK_PAIRWISE] = creek_scatter_pairwise};
    if (group->size == 1) {
        creek_copy_own_block(0, in, out);
        return;
    }
    struct creek_collective call;
    creek_begin_collective(&call, group, kind, (kind == CREEK_GATHER ? in : out)->first.bytes,
                           root);
    call.in_blocks = in;
    call.out_blocks = out;
    if (kind == CREEK_GATHER)
        run_selected(&call, CREEK_GATHER, gathers);
    else
        run_selected(&call, CREEK_SCATTER, scatters);
    /* A source copies its own block while the other members read their blocks. */
    if (kind == CREEK_SCATTER && creek_is_root(&call))
        creek_copy_own_block(group->rank, in, out);
    creek_close_staging(&call);
}
