/* How the longer collectives share data. Each member's pool is its staging buffer: it puts data
 * there, the group synchronises, and the others read it, in parallel and straight from its MPB.
 *
 *   open;  { put; synchronize; read; } ...  close
 *
 * Bytes may be overwritten once a further barrier has passed, so pipelines use two halves in turn.
 * If a pending send holds any member's pool, the first barrier reports that to all members, and the
 * whole collective moves to the pools' DRAM shadows. */
#ifndef RCCE_COLL_STAGING_H
#define RCCE_COLL_STAGING_H

#include "rcce/coll/algorithms.h"

/* Each does nothing if the staging buffers already are open, or closed. */
CREEK_IN_REGISTERS void creek_open_staging(struct creek_collective *call);
CREEK_IN_REGISTERS void creek_close_staging(struct creek_collective *call);

/* A barrier. Like the next, it may also be called before creek_open_staging. */
CREEK_IN_REGISTERS void creek_synchronize(struct creek_collective *call);

/* A barrier that returns the maximum of the members' `value`. */
size_t creek_synchronize_maximum(struct creek_collective *call, size_t value);

/* Given the offset of one half, returns that of the other. */
static inline size_t creek_switch_half(size_t half)
{
    return creek_executor.half_bytes - half;
}

static inline size_t creek_round_to_lines(size_t bytes)
{
    return CREEK_LINES(bytes) * CREEK_LINE_BYTES;
}

/* The staging buffer of `rank`. The address is valid until the next barrier. */
static inline const char *creek_get_staging(const struct creek_collective *call, int rank)
{
    return (const char *)(creek_layout.mpb_base[call->group->ue[rank]] + call->staging_line);
}

/* Copies `bytes` of `data` to `offset`, a multiple of a line, of this member's staging buffer. */
static inline void creek_put_staged(const struct creek_collective *call, size_t offset,
                                    const void *data, size_t bytes)
{
    CREEK_ASSERT(offset % CREEK_LINE_BYTES == 0 && offset + bytes <= 2 * creek_executor.half_bytes);
    creek_mpb_put(creek_layout.mpb_base[creek_my_ue] + call->staging_line +
                      offset / CREEK_LINE_BYTES,
                  data, bytes);
}

/* Puts the piece of the block for `rank` that begins at `start`, if there is any, at `offset`. */
__attribute__((always_inline)) static inline void
creek_put_piece(const struct creek_collective *call, size_t offset,
                const struct creek_buffer *buffer, int rank, size_t start, size_t piece_bytes)
{
    struct creek_span block = creek_get_block(buffer, rank);
    size_t bytes = creek_clamp_piece(block.bytes, start, piece_bytes);
    char *packed = block.address + start;
    if (buffer->packer != NULL)
        buffer->packer->copy(buffer->packer, block, start, packed = creek_executor.scratch, bytes,
                             true);
    creek_put_staged(call, offset, packed, bytes);
}

/* Fills the piece of the block for `rank` that begins at `start`, if there is any, from `from`. */
__attribute__((always_inline)) static inline void creek_get_piece(const struct creek_buffer *buffer,
                                                                  int rank, size_t start,
                                                                  size_t piece_bytes,
                                                                  const char *from)
{
    struct creek_span block = creek_get_block(buffer, rank);
    size_t bytes = creek_clamp_piece(block.bytes, start, piece_bytes);
    if (buffer->packer == NULL)
        creek_copy_bytes(block.address + start, from, bytes);
    else
        buffer->packer->copy(buffer->packer, block, start, (char *)from, bytes, false);
}

/* Fills the piece at `start` of each other member's block in call->out_blocks, from `offset` in its
 * staging buffer. Each member starts past its own rank, so that they spread over the MPBs. */
void creek_get_all_pieces(const struct creek_collective *call, size_t offset, size_t start,
                          size_t piece_bytes);

/* Copies the block of `rank` for itself from `in` to `out`, unless both are at one address. */
void creek_copy_own_block(int rank, const struct creek_buffer *in, const struct creek_buffer *out);

/* Reduces the `bytes` that the `ue_count` members in `ues`, which are in the order of their ranks,
 * have put at `offset`, into `result`. `own` stands for this member's operand. Reads from
 * `first_index` down, cyclically; unless that is the last index, a non-commutative operation also
 * uses `bytes` after `result`. */
void creek_reduce_staged(const struct creek_collective *call, const int *ues, int ue_count,
                         int first_index, size_t offset, const char *own, size_t bytes,
                         char *result);

#endif
