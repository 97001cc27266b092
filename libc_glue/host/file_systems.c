/* statfs and statvfs, for the host's file systems. */
#include "libc_glue/host/channel.h"
#include "libc_glue/host/file.h"

#include <sys/statfs.h>
#include <sys/statvfs.h>

/* Converts the reply of a request that returned `result` to `status`. */
static int read_statfs_reply(int result, struct statfs *status)
{
    if (result < 0)
        return -1;
    struct creek_file_system_status reply;
    creek_channel_read_reply(&reply, sizeof reply);
    *status = (struct statfs){.f_type = (long)reply.type,
                              .f_bsize = (long)reply.block_bytes,
                              .f_frsize = (long)reply.block_bytes,
                              .f_blocks = reply.blocks,
                              .f_bfree = reply.free_blocks,
                              .f_bavail = reply.available_blocks,
                              .f_files = reply.files,
                              .f_ffree = reply.free_files,
                              .f_namelen = (long)reply.name_max_bytes,
                              .f_flags = reply.is_read_only ? ST_RDONLY : 0};
    return 0;
}

int statfs(const char *path, struct statfs *status)
{
    return read_statfs_reply(creek_request_path(CREEK_REQUEST_STATFS, path, 0, 0), status);
}

int fstatfs(int descriptor, struct statfs *status)
{
    const struct creek_file *file = creek_get_file(descriptor);
    if (!file)
        return -1;
    if (file->operations != &creek_host_file_operations)
        return creek_fail(ENOSYS);
    struct creek_host_request request = {0, CREEK_REQUEST_FSTATFS, {file->handle}};
    return read_statfs_reply(creek_channel_request(&request, NULL, 0), status);
}

static int convert_to_statvfs(const struct statfs *source, struct statvfs *status)
{
    *status = (struct statvfs){.f_bsize = (unsigned long)source->f_bsize,
                               .f_frsize = (unsigned long)source->f_frsize,
                               .f_blocks = source->f_blocks,
                               .f_bfree = source->f_bfree,
                               .f_bavail = source->f_bavail,
                               .f_files = source->f_files,
                               .f_ffree = source->f_ffree,
                               .f_favail = source->f_ffree,
                               .f_flag = (unsigned long)source->f_flags,
                               .f_namemax = (unsigned long)source->f_namelen};
    return 0;
}

int statvfs(const char *restrict path, struct statvfs *restrict status)
{
    struct statfs source;
    return statfs(path, &source) < 0 ? -1 : convert_to_statvfs(&source, status);
}

int fstatvfs(int descriptor, struct statvfs *status)
{
    struct statfs source;
    return fstatfs(descriptor, &source) < 0 ? -1 : convert_to_statvfs(&source, status);
}
