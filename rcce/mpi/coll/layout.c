/* Checking a collective's buffers, and describing them to rcce/coll. */
#include "rcce/mpi/coll/collective.h"

#include <limits.h>
#include <stdlib.h>

int creek_mpi_check_root(struct collective *call, int root)
{
    call->is_root = root == (call->comm->inter ? MPI_ROOT : call->group->rank);
    call->root = NO_RANK;
    if (call->comm->inter && (root == MPI_ROOT || root == MPI_PROC_NULL))
        return MPI_SUCCESS;
    REQUIRE_RANK(root, call->comm->peers.size, MPI_ERR_ROOT);
    call->root = root;
    return MPI_SUCCESS;
}

/* Programs commonly give no type for an empty block. */
static MPI_Datatype get_default_type(int count, MPI_Datatype datatype)
{
    return count == 0 && datatype == MPI_DATATYPE_NULL ? MPI_BYTE : datatype;
}

static int check_w_blocks(const struct blocks *blocks, int block_count)
{
    const MPI_Datatype *types = blocks->types;
    REQUIRE_ARRAY(types, block_count);
    for (int index = 0; index < block_count; index++) {
        struct buffer block;
        const void *address = blocks->address != MPI_BOTTOM
                                  ? blocks->address
                                  : (const void *)blocks->displacements[index];
        TRY(creek_mpi_describe_buffer(&block, address, blocks->counts[index],
                                      get_default_type(blocks->counts[index], types[index])));
    }
    return MPI_SUCCESS;
}

CREEK_IN_REGISTERS int creek_mpi_check_layout(struct layout *layout, const struct blocks *blocks,
                                              int block_count)
{
    const int *counts = layout->counts = blocks->counts;
    const int *displacements = layout->displacements = blocks->displacements;
    layout->types = blocks->types;
    layout->rank = EVERY_RANK;
    int count = block_count != 0 || blocks->shape == ONE ? blocks->count : 0;
    if (blocks->shape >= V_VARIANT) {
        REQUIRE_ARRAY(counts, block_count);
        REQUIRE_ARRAY(displacements, block_count);
    }
    if (blocks->shape == W_VARIANT)
        TRY(check_w_blocks(blocks, block_count));
    /* A negative count is the greatest of all as an unsigned number. */
    for (int left = blocks->shape == V_VARIANT ? block_count : 0; left > 0; left--)
        if (__builtin_expect((unsigned)counts[left - 1] > (unsigned)count, 0))
            count = counts[left - 1];
    TRY(creek_mpi_describe_buffer(&layout->first, blocks->address, count,
                                  get_default_type(count, blocks->datatype)));
    layout->stride = 0;
    if (blocks->shape == EQUAL) {
        REQUIRE((uint64_t)layout->first.bytes * (unsigned)block_count <= INT_MAX, MPI_ERR_COUNT,
                "%d blocks of %d elements come to 2 GiB or more", block_count, count);
        layout->stride = count * layout->first.type->extent;
    }
    return MPI_SUCCESS;
}

struct buffer creek_mpi_get_block(const struct layout *layout, int index)
{
    struct buffer block = layout->first;
    if (layout->counts == NULL) {
        block.address += index * layout->stride;
        return block;
    }
    int count = layout->counts[index];
    if (layout->types == NULL)
        return get_subbuffer(&block, layout->displacements[index], count);
    return make_buffer(block.address + layout->displacements[index], count,
                       find_type(get_default_type(count, layout->types[index])));
}

static void copy_range(const struct buffer *buffer, size_t start, void *packed, size_t bytes,
                       bool is_packing)
{
    if (bytes != 0 && is_packing)
        creek_mpi_pack_range(buffer, start, packed, bytes);
    else if (bytes != 0)
        creek_mpi_unpack_range(buffer, start, packed, bytes);
}

static void copy_packed(const struct creek_packer *packer, struct creek_span block, size_t start,
                        void *packed, size_t bytes, bool is_packing)
{
    if (bytes == 0)
        return;
    struct datatype *type = (struct datatype *)packer->context;
    struct buffer buffer =
        make_buffer(block.address, (int)((block.bytes - 1) / type->size + 1), type);
    copy_range(&buffer, start, packed, bytes, is_packing);
}

/* The `copy` of a packer whose context is a layout with `types`. A block's address is its index. */
static void copy_typed(const struct creek_packer *packer, struct creek_span block, size_t start,
                       void *packed, size_t bytes, bool is_packing)
{
    struct buffer buffer = creek_mpi_get_block(packer->context, (int)block.address);
    copy_range(&buffer, start, packed, bytes, is_packing);
}

static void convert_typed_blocks(struct engine_buffer *converted, const struct layout *layout,
                                 int block_count)
{
    converted->packer = (struct creek_packer){copy_typed, layout};
    converted->buffer = (struct creek_buffer){{}, 0, converted->spans, &converted->packer};
    creek_prefetch_array(converted->spans, (size_t)block_count * sizeof *converted->spans);
    for (int index = 0; index < block_count; index++) {
        size_t bytes = creek_mpi_get_block(layout, index).bytes;
        converted->spans[index] = (struct creek_span){(char *)index, bytes};
        converted->buffer.first.bytes = MAX(converted->buffer.first.bytes, bytes);
    }
}

/* `size` and `extent` are constants in most callers, which saves two multiplications per block. */
__attribute__((always_inline)) static inline void fill_spans(struct creek_buffer *buffer, int count,
                                                             const struct layout *layout,
                                                             size_t size, MPI_Aint extent)
{
    char *address = buffer->first.address;
    const int *counts = layout->counts;
    const int *displacements = layout->displacements;
    for (struct creek_span *span = buffer->spans, *end = span + count; span != end; span++)
        *span = (struct creek_span){address + *displacements++ * extent, (size_t)*counts++ * size};
}

CREEK_IN_REGISTERS void creek_mpi_open_buffer(struct engine_buffer *converted,
                                              const struct layout *layout, int block_count,
                                              bool is_read)
{
    const struct buffer *first = &layout->first;
    struct datatype *type = first->type;
    struct creek_buffer *buffer = &converted->buffer;
    *buffer = creek_make_buffer(first->address, first->bytes, (size_t)layout->stride);
    converted->original.type = NULL;
    if (layout->types != NULL) {
        convert_typed_blocks(converted, layout, block_count);
        return;
    }
    if (is_contiguous_type(type, block_count > 1 && layout->counts == NULL ? 2 : first->count)) {
        buffer->first.address += type->true_lb;
    } else if (layout->counts == NULL && first->bytes * (size_t)block_count <= CREEK_MPB_BYTES) {
        converted->original = get_subbuffer(first, 0, first->count * block_count);
        *buffer = creek_make_buffer(creek_mpi_allocate(converted->original.bytes), first->bytes,
                                    block_count > 1 ? first->bytes : 0);
        if (is_read)
            creek_mpi_pack(&converted->original, buffer->first.address);
    } else {
        converted->packer = (struct creek_packer){copy_packed, type};
        buffer->packer = &converted->packer;
    }
    if (layout->counts == NULL)
        return;

    buffer->spans = converted->spans;
    creek_prefetch_array(buffer->spans, (size_t)block_count * sizeof *buffer->spans);
    if (type->size == sizeof(double) && type->extent == sizeof(double))
        fill_spans(buffer, block_count, layout, sizeof(double), sizeof(double));
    else if (type->size == sizeof(int) && type->extent == sizeof(int))
        fill_spans(buffer, block_count, layout, sizeof(int), sizeof(int));
    else
        fill_spans(buffer, block_count, layout, type->size, type->extent);
}

CREEK_IN_REGISTERS void creek_mpi_close_buffer(struct engine_buffer *converted, bool is_written)
{
    if (converted->original.type == NULL)
        return;
    char *copy = converted->buffer.first.address;
    if (is_written)
        creek_mpi_unpack(&converted->original, copy, converted->original.bytes);
    free(copy);
}
