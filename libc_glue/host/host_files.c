/* The operations on an open file of the host. */
#include "libc_glue/host/channel.h"
#include "libc_glue/host/file.h"

#include <fcntl.h>
#include <sys/param.h>

/* Bounds the launcher's buffer for one write request. */
static constexpr size_t WRITE_MAX_BYTES = 1 << 20;

static int send_request(const struct creek_file *file, enum creek_host_request_kind kind,
                        int64_t first_argument, int64_t second_argument)
{
    struct creek_host_request request = {0, kind, {file->handle, first_argument, second_argument}};
    return creek_channel_request(&request, NULL, 0);
}

/* An append is one request whatever its size, so that other cores' appends cannot split it. */
static int write_host_file(struct creek_file *file, const void *data, size_t bytes)
{
    if (!(file->flags & O_APPEND))
        bytes = MIN(bytes, WRITE_MAX_BYTES);
    creek_channel_send_data(data, bytes);
    return send_request(file, CREEK_REQUEST_WRITE, bytes, 0);
}

/* Returns the start of `extent` that fits one request with at most `max_bytes` of data. */
static struct creek_file_extent limit_extent(const struct creek_file_extent *extent,
                                             size_t max_bytes)
{
    size_t run_count = 0;
    size_t end = 0;
    for (; run_count < MIN(extent->run_count, CREEK_MAX_FILE_RUNS) &&
           end < extent->skipped_bytes + max_bytes;
         run_count++)
        end += extent->runs[run_count].block_bytes * extent->runs[run_count].block_count;
    return (struct creek_file_extent){extent->runs, run_count, extent->skipped_bytes,
                                      MIN(end - extent->skipped_bytes, max_bytes)};
}

static int send_extent_request(const struct creek_file *file, enum creek_host_request_kind kind,
                               const struct creek_file_extent *extent)
{
    static_assert(CREEK_MAX_FILE_RUNS * sizeof *extent->runs <= CREEK_REQUEST_MAX_OPERAND_BYTES);
    struct creek_host_request request = {
        0, kind, {file->handle, extent->bytes, extent->skipped_bytes}};
    return creek_channel_request(&request, extent->runs, extent->run_count * sizeof *extent->runs);
}

static int read_host_extent(struct creek_file *file, const struct creek_file_extent *extent,
                            void *data)
{
    struct creek_file_extent part = limit_extent(extent, CREEK_REPLY_MAX_BYTES);
    int count = send_extent_request(file, CREEK_REQUEST_READ_RUNS, &part);
    if (count > 0)
        creek_channel_read_reply(data, (size_t)count);
    return count;
}

static int write_host_extent(struct creek_file *file, const struct creek_file_extent *extent,
                             const void *data)
{
    struct creek_file_extent part = limit_extent(extent, WRITE_MAX_BYTES);
    creek_channel_send_data(data, part.bytes);
    return send_extent_request(file, CREEK_REQUEST_WRITE_RUNS, &part);
}

static off_t seek_host_file(struct creek_file *file, off_t offset, int whence)
{
    return send_request(file, CREEK_REQUEST_SEEK, offset, whence);
}

static int get_host_file_status(struct creek_file *file, struct creek_file_status *status)
{
    if (send_request(file, CREEK_REQUEST_FSTAT, 0, 0) < 0)
        return -1;
    creek_channel_read_reply(status, sizeof *status);
    return 0;
}

static int truncate_host_file(struct creek_file *file, int64_t length)
{
    return send_request(file, CREEK_REQUEST_TRUNCATE, length, 0);
}

static int sync_host_file(struct creek_file *file)
{
    return send_request(file, CREEK_REQUEST_SYNC, 0, 0);
}

static int close_host_file(struct creek_file *file)
{
    return send_request(file, CREEK_REQUEST_CLOSE, 0, 0);
}

const struct creek_file_operations creek_host_file_operations = {
    .read = creek_read_host_file,
    .write = write_host_file,
    .read_extent = read_host_extent,
    .write_extent = write_host_extent,
    .seek = seek_host_file,
    .get_status = get_host_file_status,
    .truncate = truncate_host_file,
    .sync = sync_host_file,
    .close = close_host_file,
};
