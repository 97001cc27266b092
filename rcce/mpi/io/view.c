/* Maps a view's offsets to the file's. The host takes a list of strided runs in each request, so a
 * view with holes needs neither a request for each block nor a read-modify-write. */
#include "rcce/mpi/io/view.h"

#include "libc_glue/host/positioned.h"
#include "rcce/mpi/datatype/runs.h"

#include <stdckdint.h>

#define MAX_RUNS 64

struct view creek_mpi_make_default_view(void)
{
    struct datatype *byte = PREDEFINED_TYPE(MPI_BYTE);
    byte->references += 2;
    return (struct view){0, byte, byte, &creek_mpi_native_datarep, 1};
}

void creek_mpi_release_view(const struct view *view)
{
    release_type(view->etype);
    release_type(view->filetype);
}

/* An empty filetype, which can be positioned but not accessed, counts as having none. */
static bool has_holes(const struct view *view)
{
    return view->filetype->size != 0 && !is_contiguous_type(view->filetype, 2);
}

/* Returns the file offset of `data_offset`. Stores in `length`, which holds the maximum, the count
 * of contiguous bytes from there. */
static MPI_Offset map_segment(const struct view *view, MPI_Offset data_offset, size_t *length)
{
    struct datatype *filetype = view->filetype;
    if (!has_holes(view))
        return view->displacement + filetype->true_lb + data_offset;
    MPI_Offset copy_index = data_offset / filetype->size;
    struct iterator iterator = {make_buffer(NULL, 1, filetype),
                                (size_t)(data_offset - copy_index * filetype->size)};
    struct segment segment;
    creek_mpi_get_next_segment(&iterator, *length, &segment);
    *length = segment.length;
    return view->displacement + copy_index * filetype->extent + segment.offset;
}

int creek_mpi_check_view_range(const struct view *view, MPI_Offset offset, MPI_Offset etype_count)
{
    REQUIRE(offset >= 0, MPI_ERR_ARG, "offset is negative: %lld", offset);
    MPI_Offset end;
    bool overflows = ckd_add(&end, offset, etype_count) || ckd_mul(&end, end, view->etype_bytes);
    if (has_holes(view))
        overflows |= ckd_mul(&end, end / view->filetype->size, view->filetype->extent);
    /* The margin covers the offsets within one copy of the filetype. */
    overflows |= ckd_add(&end, end, view->displacement) || end > INT64_MAX - INT32_MAX;
    REQUIRE(!overflows, MPI_ERR_ARG, "offset %lld is beyond the largest file", offset);
    return MPI_SUCCESS;
}

MPI_Offset creek_mpi_get_byte_offset(const struct view *view, MPI_Offset offset)
{
    return map_segment(view, offset * view->etype_bytes, &(size_t){1});
}

MPI_Offset creek_mpi_find_view_end(const struct view *view, MPI_Offset file_size)
{
    MPI_Offset low = 0;
    MPI_Offset high = 1;
    while (creek_mpi_get_byte_offset(view, high) < file_size)
        high *= 2;
    while (low < high) {
        MPI_Offset middle = low + (high - low) / 2;
        if (creek_mpi_get_byte_offset(view, middle) < file_size)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds `length` bytes at `offset` to `run` if they continue its block or its stride. */
static bool extend_run(struct creek_file_run *run, MPI_Offset offset, size_t length)
{
    MPI_Offset distance = offset - run->offset;
    if (run->block_count == 1 && distance == run->block_bytes) {
        run->block_bytes += length;
        return true;
    }
    if (length != run->block_bytes)
        return false;
    if (run->block_count == 1 && distance > 0 && distance <= INT32_MAX)
        run->stride = (uint32_t)distance;
    else if (distance != (MPI_Offset)run->stride * run->block_count)
        return false;
    run->block_count++;
    return true;
}

/* Returns how many blocks of `block_bytes` follow each other at a constant `stride` from
 * `data_offset` on, as far as the filetype's structure shows that. */
static size_t count_strided_blocks(const struct view *view, MPI_Offset data_offset,
                                   size_t block_bytes, uint32_t *stride)
{
    struct datatype *filetype = view->filetype;
    if (!has_holes(view))
        return 1;
    *stride = (uint32_t)filetype->extent;
    if (block_bytes == filetype->size)
        return SIZE_MAX;
    const struct loop *loop = get_loop(filetype);
    if (loop->form != LOOP_STRIDED)
        return 1;
    struct block_run run = find_block_run(loop, (size_t)(data_offset % filetype->size));
    *stride = (uint32_t)run.stride;
    return run.offsets == NULL && run.stride > 0 && run.block_bytes == block_bytes ? run.block_count
                                                                                   : 1;
}

/* Describes up to `length` bytes from `data_offset` in MAX_RUNS `runs` at most. Stores their count
 * in `run_count`, and returns the bytes that they cover. */
static size_t collect_runs(const struct view *view, MPI_Offset data_offset, size_t length,
                           struct creek_file_run *runs, size_t *run_count)
{
    size_t covered = 0;
    size_t count = 0;
    while (covered < length && count < MAX_RUNS) {
        size_t block_bytes = length - covered;
        MPI_Offset offset = map_segment(view, data_offset + covered, &block_bytes);
        uint32_t stride = 0;
        size_t block_count =
            count_strided_blocks(view, data_offset + covered, block_bytes, &stride);
        if (block_count > 1)
            block_count = MIN(block_count, (length - covered) / block_bytes);
        if (block_count > 1 || count == 0 || !extend_run(&runs[count - 1], offset, block_bytes))
            runs[count++] = (struct creek_file_run){offset, block_bytes, stride, block_count};
        covered += block_bytes * block_count;
    }
    *run_count = count;
    return covered;
}

ssize_t creek_mpi_transfer_view(const struct view *view, int descriptor,
                                enum file_direction direction, MPI_Offset data_offset, char *data,
                                size_t length)
{
    size_t total = 0;
    while (total < length) {
        struct creek_file_run runs[MAX_RUNS];
        size_t run_count;
        size_t requested =
            collect_runs(view, data_offset + total, length - total, runs, &run_count);
        ssize_t transferred = direction == WRITE
                                  ? creek_write_runs(descriptor, runs, run_count, data + total)
                                  : creek_read_runs(descriptor, runs, run_count, data + total);
        if (transferred < 0)
            return -1;
        total += (size_t)transferred;
        if (direction == READ && (size_t)transferred < requested)
            break;
    }
    return (ssize_t)total;
}
