#include "libc_glue/host/positioned.h"

#include "libc_glue/host/file.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

static uint64_t get_run_bytes(const struct creek_file_run *run)
{
    return (uint64_t)run->block_bytes * run->block_count;
}

/* Removes the first `bytes` from `extent`, and every run that is then complete. */
static void advance_extent(struct creek_file_extent *extent, size_t bytes)
{
    extent->bytes -= bytes;
    extent->skipped_bytes += bytes;
    for (; extent->run_count > 0 && extent->skipped_bytes >= get_run_bytes(extent->runs);
         extent->runs++, extent->run_count--)
        extent->skipped_bytes -= (size_t)get_run_bytes(extent->runs);
}

static ssize_t transfer_runs(int descriptor, int access, const struct creek_file_run *runs,
                             size_t run_count, char *data)
{
    struct creek_file *file = creek_get_file_for(descriptor, access);
    if (!file)
        return -1;
    if (!file->operations->read_extent)
        return creek_fail(ESPIPE);
    uint64_t total_bytes = 0;
    for (size_t i = 0; i < run_count; i++) {
        total_bytes += get_run_bytes(&runs[i]);
        if (runs[i].offset < 0 || total_bytes > INT_MAX)
            return creek_fail(EINVAL);
    }

    struct creek_file_extent extent = {runs, run_count, 0, (size_t)total_bytes};
    ssize_t done = 0;
    for (advance_extent(&extent, 0); extent.bytes > 0;) {
        int count = access == O_RDONLY ? file->operations->read_extent(file, &extent, data + done)
                                       : file->operations->write_extent(file, &extent, data + done);
        if (count <= 0)
            return done > 0 ? done : count;
        done += count;
        advance_extent(&extent, (size_t)count);
    }
    return done;
}

ssize_t creek_read_runs(int descriptor, const struct creek_file_run *runs, size_t run_count,
                        void *data)
{
    return transfer_runs(descriptor, O_RDONLY, runs, run_count, data);
}

ssize_t creek_write_runs(int descriptor, const struct creek_file_run *runs, size_t run_count,
                         const void *data)
{
    return transfer_runs(descriptor, O_WRONLY, runs, run_count, (char *)data);
}

ssize_t pread(int descriptor, void *data, size_t bytes, off_t offset)
{
    return creek_read_runs(descriptor, &(struct creek_file_run){offset, bytes, 0, 1}, 1, data);
}

ssize_t pwrite(int descriptor, const void *data, size_t bytes, off_t offset)
{
    return creek_write_runs(descriptor, &(struct creek_file_run){offset, bytes, 0, 1}, 1, data);
}

int64_t creek_get_file_size(int descriptor)
{
    struct creek_file *file = creek_get_file(descriptor);
    struct creek_file_status status;
    return file && file->operations->get_status(file, &status) == 0 ? status.bytes : -1;
}

int creek_set_file_size(int descriptor, int64_t bytes)
{
    struct creek_file *file = creek_get_file(descriptor);
    if (!file)
        return -1;
    return file->operations->truncate ? file->operations->truncate(file, bytes)
                                      : creek_fail(EINVAL);
}

int ftruncate(int descriptor, off_t length)
{
    return creek_set_file_size(descriptor, length);
}
