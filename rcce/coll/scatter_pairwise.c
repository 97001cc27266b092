/* Scatter and all-to-all by pairwise exchange, a piece of each block at a time.
 *
 *   1. In each step a source puts a piece of the blocks for the members at some distances.
 *   2. Each member reads its own piece from the sources at those distances back. */
#include "rcce/coll/staging.h"

/* Puts a piece of the blocks for distances `first` up to `end`. */
static void put_pieces(const struct creek_collective *call, size_t offset, int first, int end,
                       size_t start, size_t piece)
{
    const struct creek_buffer *in = call->in_blocks;
    /* Blocks that lie side by side and fill their pieces exactly go together. */
    bool is_dense = in->spans == NULL && in->packer == NULL && call->bytes == piece;
    for (int distance = first; distance < end;) {
        int rank = creek_add_to_rank(call->group, distance);
        int count = is_dense ? MIN(end - distance, call->group->size - rank) : 1;
        size_t bytes = is_dense ? (size_t)count * piece : piece;
        if (is_dense)
            creek_put_staged(call, offset, creek_get_block(in, rank).address, bytes);
        else
            creek_put_piece(call, offset, in, rank, start, piece);
        distance += count;
        offset += bytes;
    }
}

bool creek_scatter_pairwise(struct creek_collective *call)
{
    const struct creek_group *group = call->group;
    bool is_alltoall = call->root == CREEK_ALL_RANKS;
    size_t half_lines = creek_executor.half_bytes / CREEK_LINE_BYTES;
    /* With one source, short pieces keep many readers busy. In an all-to-all they are anyway. */
    size_t line_count = MAX(is_alltoall || group->size == 2 ? half_lines : half_lines / 4, 1);
    /* A block's pieces are of one length, so that no step is nearly empty. */
    size_t last_line = CREEK_LINES(MAX(call->bytes, 1)) - 1;
    line_count =
        last_line < line_count ? last_line + 1 : last_line / (last_line / line_count + 1) + 1;
    uint8_t capacity = (uint8_t)((uint8_t)half_lines / (uint8_t)line_count); /* a fast division */
    int batch = is_alltoall ? capacity : MIN(capacity, CREEK_MAX_READERS);
    size_t piece = line_count * CREEK_LINE_BYTES;
    size_t half = 0;

    for (int first = 1; first < group->size; first += batch) {
        int end = MIN(first + batch, group->size);
        for (size_t start = 0; start < call->bytes; start += piece) {
            if (creek_is_root(call))
                put_pieces(call, half, first, end, start, piece);
            creek_synchronize(call);
            size_t offset = half;
            for (int distance = first; distance < end; distance++, offset += piece) {
                int source = creek_add_to_rank(group, group->size - distance);
                if (is_alltoall || source == call->root)
                    creek_get_piece(call->out_blocks, source, start, piece,
                                    creek_get_staging(call, source) + offset);
            }
            half = creek_switch_half(half);
        }
    }
    return true;
}
