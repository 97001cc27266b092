#include "rcce/kernel/kernel.h"

#include "libc_glue/host/host.h"
#include "rcce/core/call.h"
#include "rcce/transport/transport.h"

#include <RCCE_lib.h>
#include <stdckdint.h>

static uint32_t mix_digest(uint32_t digest, uint32_t word)
{
    return (digest << 5 | digest >> 27) + word;
}

/* Counts the arguments, and returns a digest of what must be equal on all members. */
static uint32_t read_declaration(struct creek_dispatch *dispatch)
{
    const struct creek_kernel *kernel = dispatch->kernel;
    if (kernel->function == NULL)
        creek_fatal("%s: the kernel has no function", creek_core.call);
    if (kernel->schedule != CREEK_STATIC && kernel->schedule != CREEK_DYNAMIC)
        creek_fatal("%s: the schedule is neither CREEK_STATIC nor CREEK_DYNAMIC", creek_core.call);
    if ((unsigned)kernel->root >= (unsigned)dispatch->group.size)
        creek_fatal("%s: the root is %d, but the ranks end at %d", creek_core.call, kernel->root,
                    dispatch->group.size - 1);

    uint32_t digest =
        mix_digest(mix_digest((uintptr_t)kernel->function, kernel->chunk), kernel->schedule);
    int count = 0;
    for (; count < CREEK_KERNEL_MAX_ARGUMENTS && kernel->arguments[count].role != CREEK_ROLE_NONE;
         count++) {
        const struct creek_kernel_argument *argument = &kernel->arguments[count];
        if (argument->role == CREEK_ROLE_REDUCTION && !creek_kernel_can_reduce(argument))
            creek_fatal("%s: cannot reduce %s: CREEK_REDUCTION takes an integer, float or double "
                        "and an RCCE operation, CREEK_REDUCTION_BY up to %u bytes",
                        creek_core.call, argument->name, CREEK_MAX_ELEMENT_BYTES);
        digest = mix_digest(mix_digest(digest, argument->element_bytes), argument->role);
        digest = mix_digest(digest, (uint32_t)argument->operation);
    }
    dispatch->count = count;
    return digest;
}

static void check_overlaps(const struct creek_dispatch *dispatch, int index)
{
    const struct creek_kernel_argument *arguments = dispatch->kernel->arguments;
    size_t bytes = creek_get_argument_bytes(dispatch, index);
    for (int other = 0; other < index && bytes != 0; other++) {
        size_t other_bytes = creek_get_argument_bytes(dispatch, other);
        uintptr_t distance = (uintptr_t)arguments[index].data - (uintptr_t)arguments[other].data;
        if (other_bytes != 0 && (distance < other_bytes || -distance < bytes) &&
            (creek_is_written(arguments[index].role) || creek_is_written(arguments[other].role)))
            creek_fatal("%s: %s and %s overlap, and one is written; declare the array once, with "
                        "CREEK_INOUT",
                        creek_core.call, arguments[other].name, arguments[index].name);
    }
}

static void measure_arguments(struct creek_dispatch *dispatch)
{
    if (dispatch->items > PTRDIFF_MAX)
        creek_fatal("%s: %td items; there may be 0 to %td", creek_core.call,
                    (ptrdiff_t)dispatch->items, PTRDIFF_MAX);
    for (int index = 0; index < dispatch->count; index++) {
        const struct creek_kernel_argument *argument = &dispatch->kernel->arguments[index];
        size_t total;
        if (ckd_mul(&dispatch->bytes[index], argument->element_bytes, argument->elements) ||
            ckd_mul(&total, dispatch->bytes[index],
                    creek_is_per_item(argument->role) ? dispatch->items : 1) ||
            total > PTRDIFF_MAX)
            creek_fatal("%s: %s would be larger than memory", creek_core.call, argument->name);
        if (argument->data == NULL && total != 0)
            creek_fatal("%s: %s is a null pointer on the root", creek_core.call, argument->name);
        check_overlaps(dispatch, index);
    }
}

void creek_init_dispatch(struct creek_dispatch *dispatch, const struct creek_kernel *kernel,
                         size_t items, const RCCE_COMM *comm)
{
    if (comm == NULL) {
        creek_init_transport();
        creek_init_collectives();
        dispatch->group = creek_world_group;
    } else if (comm->initialized == RCCE_COMM_INITIALIZED) {
        dispatch->group = creek_make_group(comm->size, comm->my_rank, comm->member, 0);
    } else {
        creek_fatal("%s: the communicator is not initialised", creek_core.call);
    }
    dispatch->kernel = kernel;
    dispatch->is_root = dispatch->group.rank == kernel->root;
    dispatch->item_owners = NULL;
    dispatch->items = items;
    uint32_t digest = dispatch->digest = read_declaration(dispatch);
    if (dispatch->is_root)
        measure_arguments(dispatch);
    if (dispatch->is_root && kernel->schedule == CREEK_DYNAMIC)
        creek_kernel_open_queue(dispatch);
    creek_broadcast(&dispatch->group, dispatch,
                    offsetof(struct creek_dispatch, bytes) +
                        (size_t)dispatch->count * sizeof(size_t),
                    kernel->root);
    if (dispatch->digest != digest)
        creek_fatal("%s: the kernel is declared differently here and on the root, UE %d",
                    creek_core.call, dispatch->group.ue[kernel->root]);
}
