#include "rcce/mpi/io/access.h"

#include "rcce/mpi/io/pointers.h"
#include "rcce/mpi/pt2pt/request.h"

#include <errno.h>
#include <stdlib.h>

/* Bounds the memory for data that is packed or converted, and still fits in L2. */
#define STAGING_BYTES (128u * 1024)

/* Transfers `length` bytes at `data`, and replaces `length` by the count transferred. */
static int transfer_bytes(const struct file *file, enum file_direction direction,
                          MPI_Offset data_offset, char *data, size_t *length)
{
    ssize_t result = creek_mpi_transfer_view(&file->view, file->descriptor, direction, data_offset,
                                             data, *length);
    *length = (size_t)MAX(result, 0);
    return creek_mpi_check_errno(file->path, result < 0 ? errno : 0);
}

/* Transfers `buffer` through the `capacity` bytes at `staging`, and adds each chunk to `total`. */
static int transfer_chunks(const struct file *file, enum file_direction direction,
                           MPI_Offset data_offset, const struct buffer *buffer, char *staging,
                           size_t capacity, struct chunk *total)
{
    const struct datarep *datarep = file->view.datarep;
    for (struct iterator iterator = {*buffer, 0}; iterator.position < buffer->bytes;) {
        struct chunk chunk;
        TRY(creek_mpi_measure_chunk(datarep, iterator, capacity, &chunk));
        if (direction == WRITE)
            TRY(creek_mpi_convert_chunk(datarep, WRITE, &iterator, &chunk, total->element_count,
                                        staging));
        size_t length = chunk.file_bytes;
        TRY(transfer_bytes(file, direction, data_offset + total->file_bytes, staging, &length));
        if (length < chunk.file_bytes)
            TRY(creek_mpi_measure_chunk(datarep, iterator, length, &chunk));
        if (chunk.file_bytes == 0)
            break;
        if (direction == READ)
            TRY(creek_mpi_convert_chunk(datarep, READ, &iterator, &chunk, total->element_count,
                                        staging));
        total->element_count += chunk.element_count;
        total->packed_bytes += chunk.packed_bytes;
        total->file_bytes += chunk.file_bytes;
    }
    return MPI_SUCCESS;
}

/* Transfers `buffer`, which takes `etype_count` etypes from `offset` on. Stores in `total` what
 * was transferred. */
static int transfer_buffer(const struct file *file, enum file_direction direction,
                           MPI_Offset offset, MPI_Offset etype_count, const struct buffer *buffer,
                           struct chunk *total)
{
    MPI_Offset data_offset = offset * file->view.etype_bytes;
    if (is_native(file->view.datarep) && is_contiguous(buffer)) {
        total->file_bytes = buffer->bytes;
        int error = transfer_bytes(file, direction, data_offset, get_data_address(buffer),
                                   &total->file_bytes);
        total->packed_bytes = total->file_bytes;
        return error;
    }
    size_t capacity = (size_t)MIN(etype_count * file->view.etype_bytes, STAGING_BYTES);
    char *staging = creek_mpi_allocate(capacity);
    int error = transfer_chunks(file, direction, data_offset, buffer, staging, capacity, total);
    free(staging);
    return error;
}

/* Collective. Returns the offset of this rank's `etype_count` etypes, after the lower ranks'. */
static MPI_Offset reserve_in_rank_order(const struct file *file, MPI_Offset etype_count)
{
    const struct creek_group *group = &file->comm->members;
    MPI_Offset counts[CREEK_MAX_CORES];
    MPI_Offset preceding = 0;
    MPI_Offset total = 0;
    creek_allgather(group, &etype_count, counts, sizeof etype_count);
    for (int rank = 0; rank < group->size; rank++) {
        preceding += rank < group->rank ? counts[rank] : 0;
        total += counts[rank];
    }
    return creek_mpi_update_shared_pointer(file, total, true) + preceding;
}

static MPI_Offset select_offset(const struct file *file, const struct access *access,
                                MPI_Offset etype_count)
{
    switch (access->positioning) {
    case EXPLICIT_OFFSET:
        return access->offset;
    case INDIVIDUAL_POINTER:
        return file->position;
    case SHARED_POINTER:
        return creek_mpi_advance_shared_pointer(file, etype_count);
    default:
        return reserve_in_rank_order(file, etype_count);
    }
}

/* Checks `access`, and stores its `buffer` and the `etype_count` that this takes in the file. */
static int check_access(const struct file *file, const struct access *access, struct buffer *buffer,
                        MPI_Offset *etype_count)
{
    const struct view *view = &file->view;
    TRY(creek_mpi_describe_buffer(buffer, access->buf, access->count, access->datatype));
    if (access->direction == WRITE)
        REQUIRE_WRITABLE(file);
    else
        REQUIRE(!(file->amode & MPI_MODE_WRONLY), MPI_ERR_ACCESS, "%s is open with MPI_MODE_WRONLY",
                file->path);
    if (access->positioning == EXPLICIT_OFFSET || access->positioning == INDIVIDUAL_POINTER)
        REQUIRE_RANDOM_ACCESS(file);
    size_t type_bytes;
    TRY(creek_mpi_get_stored_size(view->datarep, buffer->type, &type_bytes));
    MPI_Offset bytes = (MPI_Offset)buffer->count * type_bytes;
    *etype_count = bytes / view->etype_bytes;
    REQUIRE(bytes == *etype_count * view->etype_bytes, MPI_ERR_IO,
            "%lld bytes are not a multiple of etype's size, %zu", bytes, view->etype_bytes);
    REQUIRE(bytes == 0 || view->filetype->size != 0, MPI_ERR_IO, "the view's filetype is empty");
    return MPI_SUCCESS;
}

/* Stores in `transferred_bytes` the count that the status reports. */
static int run_access(struct file *file, const struct access *access, size_t *transferred_bytes)
{
    struct buffer buffer;
    MPI_Offset etype_count;
    TRY(check_access(file, access, &buffer, &etype_count));
    MPI_Offset offset = select_offset(file, access, etype_count);
    TRY(creek_mpi_check_view_range(&file->view, offset, etype_count));

    struct chunk total = {};
    if (file->is_atomic)
        creek_mpi_lock_file(file);
    int error = transfer_buffer(file, access->direction, offset, etype_count, &buffer, &total);
    if (file->is_atomic)
        creek_mpi_unlock_file(file);
    if (access->positioning == INDIVIDUAL_POINTER)
        file->position += total.file_bytes / file->view.etype_bytes;
    *transferred_bytes = total.packed_bytes;
    return error;
}

int creek_mpi_access_file(const struct access *access, MPI_Status *status)
{
    ENTER_FILE_CALL(file, access->call, access->fh);
    size_t transferred_bytes;
    TRY(run_access(file, access, &transferred_bytes));
    set_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, transferred_bytes);
    return MPI_SUCCESS;
}

int creek_mpi_start_file_access(const struct access *access, MPI_Request *request)
{
    ENTER_FILE_CALL(file, access->call, access->fh);
    REQUIRE_POINTER(request);
    *request = MPI_REQUEST_NULL;
    size_t transferred_bytes;
    TRY(run_access(file, access, &transferred_bytes));
    struct request *completed = creek_mpi_create_request(NULL, NULL, NULL);
    completed->status.creek_bytes = transferred_bytes;
    *request = completed->handle;
    creek_mpi_complete_request(completed, MPI_SUCCESS);
    return MPI_SUCCESS;
}

int creek_mpi_begin_split_access(const struct access *access)
{
    ENTER_FILE_CALL(file, access->call, access->fh);
    REQUIRE_NO_SPLIT_ACCESS(file);
    size_t transferred_bytes;
    TRY(run_access(file, access, &transferred_bytes));
    file->split =
        (struct split_access){true, access->direction, access->positioning, transferred_bytes};
    return MPI_SUCCESS;
}

int creek_mpi_end_split_access(const char *call, MPI_File fh, enum file_direction direction,
                               enum positioning positioning, MPI_Status *status)
{
    ENTER_FILE_CALL(file, call, fh);
    struct split_access *split = &file->split;
    REQUIRE(split->is_active && split->direction == direction && split->positioning == positioning,
            MPI_ERR_IO, "no matching _begin call is active on %s", file->path);
    split->is_active = false;
    set_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, split->transferred_bytes);
    return MPI_SUCCESS;
}
