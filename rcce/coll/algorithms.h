/* The algorithms, one to a file, what they have in common, and the choice among them. */
#ifndef RCCE_COLL_ALGORITHMS_H
#define RCCE_COLL_ALGORITHMS_H

#include "rcce/coll/coll.h"
#include "rcce/core/assertion.h"
#include "rcce/core/call.h"
#include "rcce/core/tunables.h"

#include <stdcountof.h>

/* One call on one member. An entry point sets only the fields that its algorithms read. */
struct creek_collective {
    const struct creek_group *group;
    struct creek_team *team; /* or NULL */
    uint32_t sync_word;
    int root;
    size_t bytes;          /* of a vector, or of the longest block */
    uint32_t staging_line; /* from each MPB base; 0 unless the staging buffers are open */
    uint32_t busy_flag;    /* POOL_BUSY, until a barrier has sent it to all members */
    bool owns_pool;
    const struct creek_buffer *in_blocks, *out_blocks;
    /* A reduction gives this member bytes `result_start` up to `result_end`, at `out`. */
    const struct creek_reduction *reduction;
    const char *in;
    char *out;
    size_t result_start, result_end;
    const int *counts;                   /* of a reduce-scatter */
    struct creek_truncation *truncation; /* of a v variant */
};

/* The longest block of a two-level gather: a row of them fits any half of a staging buffer. */
#define CREEK_MAX_ROW_GATHER_BYTES 64u

/* Runs `call`, or returns false on all members, having done nothing, if it cannot take it. */
typedef bool creek_algorithm_function(struct creek_collective *call);

/* The inline algorithms, which use mailbox.h. */
creek_algorithm_function creek_reduce_recursive_multiplying, creek_reduce_multi_lane;

/* The staged algorithms, for which the selector opens the staging buffers. It also copies a
 * source's own block after a scatter. */
creek_algorithm_function creek_reduce_linear, creek_reduce_two_level, creek_reduce_rabenseifner,
    creek_reduce_scatter_pairwise, creek_gather_linear, creek_gather_two_level,
    creek_scatter_linear, creek_scatter_pairwise, creek_alltoall_two_level;

/* What differs between blocking collectives and each background queue. */
struct creek_executor {
    char *scratch;        /* CREEK_MPB_BYTES of private memory, for intermediate results */
    size_t half_bytes;    /* of a staging buffer */
    uint32_t shadow_line; /* from each MPB base: the DRAM fallback for a busy pool */
    /* Replaces a long wait for `flag` to change, and returns its value. NULL if blocking. */
    uint32_t (*yield)(const volatile uint32_t *flag, uint32_t old);
};

extern struct creek_executor creek_executor;

/* Creates the team of `call` if necessary, and so may run a barrier. `group` has several members.
 */
__attribute__((always_inline)) static inline void
creek_begin_collective(struct creek_collective *call, const struct creek_group *group,
                       enum creek_collective_kind kind, size_t bytes, int root)
{
    CREEK_ASSERT(group->size > 1 && root >= CREEK_ALL_RANKS && root < group->size);
    uint32_t signature = creek_make_signature(kind, bytes, root) + group->context;
    struct creek_team *team = creek_get_team(group);
    if (__builtin_expect(team == NULL, 0))
        team = creek_create_team(group, signature);
    call->group = group;
    call->team = team;
    call->sync_word = team != NULL ? creek_advance_sequence(team, signature) : signature;
    call->root = root;
    call->bytes = bytes;
    call->staging_line = call->busy_flag = 0;
}

/* Whether this member is the root of `call`, as all are if it has none. */
static inline bool creek_is_root(const struct creek_collective *call)
{
    return call->root == CREEK_ALL_RANKS || call->root == call->group->rank;
}

/* The rank that is `distance` (at most the size) after this member's, cyclically. */
static inline int creek_add_to_rank(const struct creek_group *group, int distance)
{
    int rank = group->rank + distance;
    return rank < group->size ? rank : rank - group->size;
}

/* Copies this member's part of the `bytes` of the result at index `start`, which lie at `from`. */
__attribute__((always_inline)) static inline void
creek_copy_result(const struct creek_collective *call, size_t start, size_t bytes, const char *from)
{
    size_t first = MAX(start, call->result_start);
    size_t end = MIN(start + bytes, call->result_end);
    if (first < end)
        creek_copy_bytes(call->out + (first - call->result_start), from + (first - start),
                         end - first);
}

/* creek_reduce_recursive_multiplying for one line. Returns the result, in scratch memory. */
const char *creek_reduce_line(struct creek_team *team, uint32_t sync_word, const void *in,
                              size_t count, const struct creek_reduction *reduction);

/* For the v variants' records: creek_alltoall_two_level on `in` and `out`, which may be equal. */
bool creek_transpose_blocks(struct creek_collective *call, const char *in, char *out, size_t bytes);
/* creek_gather_two_level, from its second step on. */
void creek_gather_rows(struct creek_collective *call, const char *in, char *out, size_t bytes);
/* creek_scatter_linear's third step. Returns where this member may read its block. */
const char *creek_relay_root_blocks(struct creek_collective *call, size_t bytes);

enum creek_algorithm : uint8_t {
    CREEK_AUTOMATIC,
    CREEK_DISSEMINATION,
    CREEK_TREE,
    CREEK_RECURSIVE_MULTIPLYING,
    CREEK_MULTI_LANE,
    CREEK_AS_REDUCE,
    CREEK_LINEAR, /* this and the following ones are staged */
    CREEK_TWO_LEVEL,
    CREEK_RABENSEIFNER,
    CREEK_PAIRWISE,
};

extern enum creek_algorithm creek_forced_algorithms[CREEK_COLLECTIVE_KINDS];

/* Sets creek_forced_algorithms from the environment, and ends the run on an unknown name. */
void creek_read_forced_algorithms(void) __attribute__((cold));

/* Returns the forced algorithm of `kind`, or else that of the first rule in tunables.h that fits.
 * `rejected` has a bit for each algorithm that cannot take the call. */
__attribute__((always_inline)) static inline enum creek_algorithm
creek_select_algorithm(enum creek_collective_kind kind, int size, size_t bytes, unsigned rejected)
{
    static const struct rule {
        enum creek_collective_kind kind;
        int max_size;
        size_t max_bytes;
        enum creek_algorithm algorithm;
    } rules[] = {CREEK_COLLECTIVE_RULES};

    enum creek_algorithm forced = creek_forced_algorithms[kind];
    if (__builtin_expect(forced != CREEK_AUTOMATIC, 0) && (rejected & 1U << forced) == 0)
        return forced;
#pragma GCC unroll 32
    for (const struct rule *rule = rules; rule != rules + countof(rules); rule++)
        if (rule->kind == kind && bytes <= rule->max_bytes &&
            (rule->max_size == CREEK_MAX_CORES || size <= rule->max_size) &&
            (rejected & 1U << rule->algorithm) == 0)
            return rule->algorithm;
    unreachable();
}

#endif
