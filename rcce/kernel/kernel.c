#include "rcce/kernel/kernel.h"

#include "arch/machine.h"
#include "arch/scc/mpb.h"
#include "libc_glue/host/host.h"
#include "libc_glue/host/recorder.h"
#include "rcce/core/call.h"

#include <malloc.h>
#include <string.h>
#include <sys/param.h>

/* Smaller chunks shorten the wait for the last one, but each costs an access to the counter. */
#define CHUNKS_PER_MEMBER 64u
/* When checking, fills the elements that an item must not read. */
#define POISON 0xA5

void *creek_kernel_allocate(size_t bytes, const char *name)
{
    void *data = memalign(CREEK_LINE_BYTES, bytes);
    if (data == NULL)
        creek_fatal("%s: no memory for a copy of %s, %zu bytes", creek_core.call, name, bytes);
    return data;
}

/* This also brings the lines into the cache, for the kernel's stores. */
void creek_kernel_fill(void *data, int byte, size_t bytes)
{
    enum { CHUNK_BYTES = 32 * CREEK_LINE_BYTES };
    for (size_t start = 0; start < bytes; start += CHUNK_BYTES) {
        size_t length = MIN(bytes - start, CHUNK_BYTES);
        creek_prefetch_range((char *)data + start, length);
        memset((char *)data + start, byte, length);
    }
}

void creek_kernel_call_items(const struct creek_dispatch *dispatch, char *const *data, size_t first,
                             size_t end, bool backwards)
{
    /* On i386 all pointers are passed alike, so one type of function serves for each count. */
    typedef void item_function(size_t gid, ...);
    item_function *item = (item_function *)dispatch->kernel->function;
    size_t step = backwards ? SIZE_MAX : 1;
    size_t gid = backwards ? end - 1 : first;
    int count = dispatch->count;
    for (size_t remaining = end - first; remaining != 0; remaining--, gid += step) {
        if (count <= 2)
            item(gid, data[0], data[1]);
        else if (count <= 4)
            item(gid, data[0], data[1], data[2], data[3]);
        else
            item(gid, data[0], data[1], data[2], data[3], data[4], data[5], data[6], data[7]);
    }
}

static void distribute_argument(struct creek_dispatch *dispatch, int index)
{
    const struct creek_kernel_argument *argument = &dispatch->kernel->arguments[index];
    const struct creek_group *group = &dispatch->group;
    int root = dispatch->kernel->root;
    size_t total = creek_get_argument_bytes(dispatch, index);
    char *data = dispatch->is_root ? argument->data : creek_kernel_allocate(total, argument->name);
    dispatch->data[index] = data;
    if (!dispatch->is_root && dispatch->item_owners != NULL)
        creek_kernel_fill(data, POISON, total);
    if (argument->role == CREEK_ROLE_OUT)
        return;

    size_t block_size =
        creek_is_per_item(argument->role) ? dispatch->block_size * dispatch->bytes[index] : 0;
    size_t scattered_bytes = block_size * (size_t)group->size;
    if (scattered_bytes != 0)
        creek_scatter(group, data, data + (size_t)group->rank * block_size, block_size, root);
    if (total != scattered_bytes)
        creek_broadcast(group, data + scattered_bytes, total - scattered_bytes, root);
    if (argument->role == CREEK_ROLE_REDUCTION && !dispatch->is_root)
        creek_kernel_set_identity(argument, data);
}

/* Runs the items from `first` up to `end`, and zeroes the outputs from `skipped` up to `first`,
 * which other members compute. */
static void run_items(const struct creek_dispatch *dispatch, size_t skipped, size_t first,
                      size_t end)
{
    for (int index = 0; index < dispatch->count; index++) {
        enum creek_kernel_role role = dispatch->kernel->arguments[index].role;
        size_t bytes = dispatch->bytes[index];
        if (creek_is_item_output(role))
            creek_kernel_fill(dispatch->data[index] + skipped * bytes, 0,
                              ((role == CREEK_ROLE_OUT ? end : first) - skipped) * bytes);
    }
    if (dispatch->item_owners != NULL)
        creek_kernel_fill(dispatch->item_owners + first, creek_my_ue, end - first);
    creek_kernel_call_items(dispatch, dispatch->data, first, end, dispatch->item_owners != NULL);
}

/* Each schedule returns the index past the last item that this member ran. */
static size_t run_static_schedule(const struct creek_dispatch *dispatch)
{
    size_t rank = (size_t)dispatch->group.rank;
    size_t block_size = dispatch->block_size;
    size_t extra = dispatch->block_items + rank;
    if (block_size != 0)
        run_items(dispatch, rank * block_size, rank * block_size, (rank + 1) * block_size);
    if (extra >= dispatch->items)
        return dispatch->block_items;
    run_items(dispatch, dispatch->block_items, extra, extra + 1);
    return extra + 1;
}

static size_t run_dynamic_schedule(const struct creek_dispatch *dispatch)
{
    size_t items = dispatch->items;
    size_t size = MIN(dispatch->kernel->chunk, items); /* so that no sum below overflows */
    if (size == 0)
        size = MAX(howmany(items, CHUNKS_PER_MEMBER * (size_t)dispatch->group.size), 1);
    size_t done_end = 0;
    for (size_t chunk = (size_t)dispatch->group.rank; chunk < howmany(items, size);
         chunk = creek_kernel_take_chunk(dispatch)) {
        size_t end = MIN((chunk + 1) * size, items);
        run_items(dispatch, done_end, chunk * size, end);
        done_end = end;
    }
    return done_end;
}

static void merge_bits(const void *in, void *inout, size_t count, const struct creek_reduction *)
{
    typedef uint32_t unaligned_word __attribute__((aligned(1)));
    for (size_t word = 0; word < count / sizeof(uint32_t); word++)
        ((unaligned_word *)inout)[word] |= ((const unaligned_word *)in)[word];
    for (size_t byte = count - count % sizeof(uint32_t); byte < count; byte++)
        ((uint8_t *)inout)[byte] |= ((const uint8_t *)in)[byte];
}

static void collect_output(const struct creek_dispatch *dispatch, char *data, size_t item_bytes)
{
    static const struct creek_reduction merge = {merge_bits, 1, true};
    const struct creek_group *group = &dispatch->group;
    int root = dispatch->kernel->root;
    size_t scattered_bytes = dispatch->block_items * item_bytes;
    size_t block_size = dispatch->block_size * item_bytes;
    size_t remaining_bytes = dispatch->items * item_bytes - scattered_bytes;
    if (scattered_bytes != 0)
        creek_gather(group, data + (size_t)group->rank * block_size, data, block_size, root);
    if (remaining_bytes != 0)
        creek_reduce(group, data + scattered_bytes, data + scattered_bytes, remaining_bytes, &merge,
                     root);
}

void creek_run_dispatch(struct creek_dispatch *dispatch)
{
    const struct creek_kernel *kernel = dispatch->kernel;
    size_t items = dispatch->items;
    bool dynamic = kernel->schedule == CREEK_DYNAMIC;
    size_t members = (size_t)dispatch->group.size;
    dispatch->block_size =
        dynamic || items < members ? 0 : items / members; /* a division is slow */
    dispatch->block_items = dispatch->block_size * members;
    for (int index = 0; index < dispatch->count; index++)
        distribute_argument(dispatch, index);

    const char *call = creek_core.call; /* an item may make calls of its own */
    creek_record_begin((const void *)kernel->function);
    size_t done_end = dynamic ? run_dynamic_schedule(dispatch) : run_static_schedule(dispatch);
    creek_record_end();
    if (done_end != items)
        run_items(dispatch, done_end, items, items);
    creek_core.call = call;

    for (int index = 0; index < dispatch->count; index++) {
        const struct creek_kernel_argument *argument = &kernel->arguments[index];
        if (creek_is_item_output(argument->role))
            collect_output(dispatch, dispatch->data[index], dispatch->bytes[index]);
        else if (argument->role == CREEK_ROLE_REDUCTION)
            creek_kernel_reduce(&dispatch->group, argument, dispatch->data[index]);
        if (!dispatch->is_root)
            free(dispatch->data[index]);
    }
    if (dispatch->item_owners != NULL)
        collect_output(dispatch, (char *)dispatch->item_owners, 1);
    creek_barrier(&dispatch->group);
}

void creek_kernel_run(const struct creek_kernel *kernel, size_t items, const RCCE_COMM *comm)
{
    creek_enter_call(__func__);
    struct creek_dispatch dispatch;
    creek_init_dispatch(&dispatch, kernel, items, comm);
    creek_run_dispatch(&dispatch);
}
