/* One dispatch of a kernel, as one member sees it.
 *
 * The first `block_items` items are divided into equal blocks: their data is scattered and
 * gathered. The rest, which under a dynamic schedule are all, may run on any member: their inputs
 * are broadcast, each member zeroes the outputs that it did not compute, and a bitwise OR collects
 * them.
 *
 * A member's copy of an array has the array's full length, so that indices are the same everywhere
 * and an out-of-range index corrupts nothing else. Only the parts in use are ever touched. */
#ifndef RCCE_KERNEL_KERNEL_H
#define RCCE_KERNEL_KERNEL_H

#include "rcce/coll/coll.h"

#include <creekbed/kernel.h>
#include <stdint.h>

struct creek_dispatch {
    /* The root broadcasts the first three fields. With up to five arguments they fit one line. */
    uint32_t digest; /* of the declaration */
    size_t items;
    size_t bytes[CREEK_KERNEL_MAX_ARGUMENTS]; /* of each item's part, or of the whole */
    char *data[CREEK_KERNEL_MAX_ARGUMENTS];   /* this member's copy; the root works in place */
    const struct creek_kernel *kernel;
    struct creek_group group;
    bool is_root;
    int count;                      /* of arguments */
    size_t block_size, block_items; /* items in each member's block, and in all of them */
    uint8_t *item_owners;           /* the UE that ran each item; null unless checking */
};

static inline bool creek_is_per_item(enum creek_kernel_role role)
{
    return role <= CREEK_ROLE_INOUT;
}

static inline bool creek_is_item_output(enum creek_kernel_role role)
{
    return role == CREEK_ROLE_OUT || role == CREEK_ROLE_INOUT;
}

static inline bool creek_is_written(enum creek_kernel_role role)
{
    return creek_is_item_output(role) || role == CREEK_ROLE_REDUCTION;
}

static inline size_t creek_get_argument_bytes(const struct creek_dispatch *dispatch, int index)
{
    bool per_item = creek_is_per_item(dispatch->kernel->arguments[index].role);
    return dispatch->bytes[index] * (per_item ? dispatch->items : 1);
}

/* kernel_declaration.c: checks the declaration, and broadcasts the root's lengths. */
void creek_init_dispatch(struct creek_dispatch *dispatch, const struct creek_kernel *kernel,
                         size_t items, const RCCE_COMM *comm);

/* kernel.c. When checking, items run backwards, to expose any dependence on their order. */
void creek_run_dispatch(struct creek_dispatch *dispatch);
void creek_kernel_call_items(const struct creek_dispatch *dispatch, char *const *data, size_t first,
                             size_t end, bool backwards);
void *creek_kernel_allocate(size_t bytes, const char *name);
void creek_kernel_fill(void *data, int byte, size_t bytes);

/* kernel_queue.c: numbers a dynamic schedule's chunks. The root opens the queue before it
 * broadcasts the dispatch, with each member's first chunk already taken. */
void creek_kernel_open_queue(const struct creek_dispatch *dispatch);
uint32_t creek_kernel_take_chunk(const struct creek_dispatch *dispatch);

/* kernel_numbers.c */
bool creek_kernel_can_reduce(const struct creek_kernel_argument *argument);
/* Replaces the root's initial value in `value` by the operation's identity. */
void creek_kernel_set_identity(const struct creek_kernel_argument *argument, void *value);
void creek_kernel_reduce(const struct creek_group *group,
                         const struct creek_kernel_argument *argument, const void *partial);
/* Returns `value`, extended according to the argument's signedness. */
uint64_t creek_kernel_widen_integer(const struct creek_kernel_argument *argument,
                                    const void *value);

#endif
