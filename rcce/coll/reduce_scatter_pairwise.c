/* Reduce-scatter by pairwise exchange (Thakur, Rabenseifner and Gropp, 2005), for commutative
 * operations: scatter_pairwise.c's all-to-all, with every block reduced into one. */
#include "rcce/coll/staging.h"

#include "libc_glue/host/host.h"

#include <stdlib.h>

/* A packer whose context is a reduction, and whose `copy` reduces into the block. */
struct reducer {
    struct creek_packer packer;
    unsigned element_shift;
};

static void reduce_piece(const struct creek_packer *packer, struct creek_span block, size_t start,
                         void *operand, size_t bytes, bool)
{
    const struct creek_reduction *reduction = packer->context;
    if (bytes != 0)
        reduction->combine(operand, block.address + start,
                           bytes >> ((const struct reducer *)packer)->element_shift, reduction);
}

bool creek_reduce_scatter_pairwise(struct creek_collective *call)
{
    size_t size = (size_t)call->group->size;
    size_t element_bytes = call->reduction->element_bytes;
    int max_count = 0;
    for (size_t rank = 0; rank < size; rank++)
        max_count = MAX(max_count, call->counts[rank]);
    size_t max_bytes = (size_t)max_count * element_bytes;
    /* Pieces are whole lines, and the exchange takes as long as if every block were the longest. */
    if (!call->reduction->commutative || (element_bytes & (element_bytes - 1)) != 0 ||
        element_bytes > CREEK_LINE_BYTES || max_bytes / 2 * (uint64_t)size > call->bytes)
        return false;

    /* In place, the result would replace blocks that are still to be put. */
    size_t bytes = call->result_end - call->result_start;
    char *result = call->in == call->out ? malloc(bytes + 1) : call->out;
    if (result == NULL && bytes != 0)
        creek_fatal("%s: no memory for a copy of %zu bytes", creek_core.call, bytes);
    creek_mpb_get(result, call->in + call->result_start, bytes);
    struct creek_buffer in = creek_make_buffer(call->in, max_bytes, max_bytes);
    struct creek_span blocks[CREEK_MAX_CORES];
    if (max_bytes * size != call->bytes) {
        in.spans = blocks;
        creek_prefetch_array(blocks, size * sizeof *blocks);
        for (size_t rank = 0, start = 0; rank < size; start += blocks[rank++].bytes)
            blocks[rank] = (struct creek_span){(char *)call->in + start,
                                               (size_t)call->counts[rank] * element_bytes};
    }
    struct reducer reducer = {{reduce_piece, call->reduction},
                              (unsigned)__builtin_ctz(element_bytes)};
    call->in_blocks = &in;
    call->out_blocks = &(struct creek_buffer){{result, bytes}, 0, NULL, &reducer.packer};
    call->bytes = max_bytes;
    creek_scatter_pairwise(call);
    if (result != call->out) {
        creek_mpb_get(call->out, result, bytes);
        free(result);
    }
    return true;
}
