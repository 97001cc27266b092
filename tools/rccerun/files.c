#include "tools/rccerun/files.h"

#include "tools/rccerun/sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdckdint.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* The host's descriptor for each handle from 1 on; 0 marks a free one. */
static int descriptors[CREEK_MAX_CORES][FILES_PER_CORE + 1];
static int input_descriptor = -1;

/* Returns newlib's value, from its sys/errno.h, which agrees with Linux up to ERANGE. */
static int convert_errno(int host_errno)
{
    static const int pairs[][2] = {{ENOSYS, 88},  {ENOTEMPTY, 90},  {ENAMETOOLONG, 91},
                                   {ELOOP, 92},   {EOPNOTSUPP, 95}, {EDQUOT, 132},
                                   {ESTALE, 133}, {EOVERFLOW, 139}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (pairs[i][0] == host_errno)
            return pairs[i][1];
    return host_errno <= ERANGE ? host_errno : EIO;
}

/* Returns the host's flags. newlib's values are from its sys/_default_fcntl.h. */
static int convert_open_flags(int newlib_flags)
{
    static const int pairs[][2] = {{0x8, O_APPEND},        {0x200, O_CREAT}, {0x400, O_TRUNC},
                                   {0x800, O_EXCL},        {0x2000, O_SYNC}, {0x100000, O_NOFOLLOW},
                                   {0x200000, O_DIRECTORY}};
    int flags = newlib_flags & O_ACCMODE;
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        if ((newlib_flags & pairs[i][0]) != 0)
            flags |= pairs[i][1];
    return flags;
}

static int64_t encode_result(int64_t result)
{
    return result < 0 ? -errno : result;
}

void files_set_input(int descriptor)
{
    input_descriptor = descriptor;
}

static int64_t open_file(int ue, const char *path, const int64_t *arguments)
{
    int handle = 1;
    while (descriptors[ue][handle] != 0)
        if (++handle > FILES_PER_CORE)
            return -EMFILE;
    /* A named pipe must not block the other cores. */
    int descriptor = sandbox_open(
        path, convert_open_flags((int)arguments[0]) | O_NONBLOCK | O_NOCTTY, (mode_t)arguments[1]);
    if (descriptor < 0)
        return descriptor;
    descriptors[ue][handle] = descriptor;
    return handle;
}

static int64_t close_file(int ue, int handle)
{
    int descriptor = descriptors[ue][handle];
    descriptors[ue][handle] = 0;
    return descriptor != 0 ? encode_result(close(descriptor)) : 0;
}

void files_close_all(int ue)
{
    for (int handle = 1; handle <= FILES_PER_CORE; handle++)
        close_file(ue, handle);
}

static int64_t set_reply_data(struct file_reply *reply, const void *data, size_t bytes)
{
    memcpy(reply->data, data, bytes);
    reply->bytes = bytes;
    return 0;
}

/* Sends back the `count` bytes that a read has put in `reply`, unless `count` is an error. */
static int64_t finish_read(struct file_reply *reply, int64_t count)
{
    reply->bytes = (size_t)MAX(count, 0);
    return count;
}

static size_t get_read_bytes(const struct file_request *request)
{
    return MIN((uint64_t)request->header.arguments[1], CREEK_REPLY_MAX_BYTES);
}

static int64_t read_file(int descriptor, const struct file_request *request,
                         struct file_reply *reply)
{
    struct pollfd readable = {.fd = descriptor, .events = POLLIN};
    if (poll(&readable, 1, 0) <= 0)
        return -EAGAIN;
    return finish_read(reply,
                       encode_result(read(descriptor, reply->data, get_read_bytes(request))));
}

/* Transfers `bytes` between `data` and the request's runs, up to the first short transfer. */
static int64_t transfer_runs(int descriptor, const struct file_request *request, char *data,
                             size_t bytes)
{
    const struct creek_file_run *runs = (const void *)request->operands;
    size_t run_count = request->operand_bytes / sizeof *runs;
    uint64_t position = (uint64_t)request->header.arguments[2]; /* within the blocks of *runs */
    size_t done = 0;
    while (run_count > 0 && done < bytes) {
        if (position >= (uint64_t)runs->block_bytes * runs->block_count) {
            runs++, run_count--, position = 0;
            continue;
        }
        uint64_t block_offset = position % runs->block_bytes;
        size_t length = MIN(runs->block_bytes - block_offset, bytes - done);
        off_t offset = 0;
        if (ckd_add(&offset, runs->offset,
                    position / runs->block_bytes * runs->stride + block_offset))
            return -EINVAL;
        ssize_t count = request->header.kind == CREEK_REQUEST_READ_RUNS
                            ? pread(descriptor, data + done, length, offset)
                            : pwrite(descriptor, data + done, length, offset);
        if (count <= 0)
            return done > 0 ? (int64_t)done : encode_result(count);
        done += (size_t)count;
        position += (size_t)count;
    }
    return (int64_t)done;
}

/* The data is the tail of request->data: a crash may have abandoned an earlier write's. */
static int64_t write_file(int descriptor, const struct file_request *request)
{
    size_t bytes = (size_t)request->header.arguments[1];
    if (bytes == 0 || bytes > request->data->len)
        return -EINVAL;
    char *data = (char *)request->data->data + (request->data->len - bytes);
    return request->header.kind == CREEK_REQUEST_WRITE
               ? encode_result(write(descriptor, data, bytes))
               : transfer_runs(descriptor, request, data, bytes);
}

/* The guest's off_t has 32 bits, and a seek beyond its range leaves the position unchanged. */
static int64_t seek_file(int descriptor, const int64_t *arguments)
{
    if (arguments[2] < SEEK_SET || arguments[2] > SEEK_END)
        return -EINVAL;
    off_t old_position = lseek(descriptor, 0, SEEK_CUR);
    int64_t position = encode_result(lseek(descriptor, arguments[1], (int)arguments[2]));
    if (position <= INT32_MAX)
        return position;
    lseek(descriptor, old_position, SEEK_SET);
    return -EOVERFLOW;
}

static int64_t get_file_status(int descriptor, struct file_reply *reply)
{
    struct stat host;
    if (fstat(descriptor, &host) != 0)
        return -errno;
    const struct creek_file_status status = {.bytes = host.st_size,
                                             .mode = host.st_mode,
                                             .modified = (uint32_t)host.st_mtime,
                                             .inode = (uint32_t)host.st_ino,
                                             .link_count = (uint32_t)host.st_nlink};
    return set_reply_data(reply, &status, sizeof status);
}

static int64_t get_file_system_status(int descriptor, struct file_reply *reply)
{
    struct statfs host;
    if (fstatfs(descriptor, &host) != 0)
        return -errno;
    const struct creek_file_system_status status = {.blocks = host.f_blocks,
                                                    .free_blocks = host.f_bfree,
                                                    .available_blocks = host.f_bavail,
                                                    .files = host.f_files,
                                                    .free_files = host.f_ffree,
                                                    .type = (uint32_t)host.f_type,
                                                    .block_bytes = (uint32_t)host.f_frsize,
                                                    .name_max_bytes = (uint32_t)host.f_namelen,
                                                    .is_read_only =
                                                        (host.f_flags & ST_RDONLY) != 0};
    return set_reply_data(reply, &status, sizeof status);
}

static int64_t inspect_path(const char *path, int open_flags,
                            int64_t (*inspect)(int descriptor, struct file_reply *reply),
                            struct file_reply *reply)
{
    int descriptor = sandbox_open(path, O_PATH | open_flags, 0);
    if (descriptor < 0)
        return descriptor;
    int64_t result = inspect(descriptor, reply);
    close(descriptor);
    return result;
}

static int64_t get_working_directory(struct file_reply *reply)
{
    size_t length =
        g_strlcpy((char *)reply->data, sandbox_get_working_directory(), sizeof reply->data);
    reply->bytes = MIN(length + 1, sizeof reply->data);
    return (int64_t)length;
}

/* Standard input belongs to the user: a program may only read it. */
static int64_t serve_input(int ue, const struct file_request *request, struct file_reply *reply)
{
    if (request->header.kind != CREEK_REQUEST_READ)
        return -EBADF;
    return ue != 0 || input_descriptor < 0 ? 0 : read_file(input_descriptor, request, reply);
}

static int64_t serve_handle(int ue, const struct file_request *request, struct file_reply *reply)
{
    const int64_t *arguments = request->header.arguments;
    int64_t handle = arguments[0];
    if (handle == 0)
        return serve_input(ue, request, reply);
    if (handle < 0 || handle > FILES_PER_CORE || descriptors[ue][handle] == 0)
        return -EBADF;

    int descriptor = descriptors[ue][handle];
    switch (request->header.kind) {
    case CREEK_REQUEST_CLOSE:
        return close_file(ue, (int)handle);
    case CREEK_REQUEST_READ:
        return read_file(descriptor, request, reply);
    case CREEK_REQUEST_READ_RUNS:
        return finish_read(reply, transfer_runs(descriptor, request, (char *)reply->data,
                                                get_read_bytes(request)));
    case CREEK_REQUEST_READ_DIRECTORY:
        static_assert(offsetof(struct creek_directory_entry, name) ==
                      offsetof(struct dirent64, d_name));
        return finish_read(
            reply, encode_result(getdents64(descriptor, reply->data, get_read_bytes(request))));
    case CREEK_REQUEST_WRITE:
    case CREEK_REQUEST_WRITE_RUNS:
        return write_file(descriptor, request);
    case CREEK_REQUEST_SEEK:
        return seek_file(descriptor, arguments);
    case CREEK_REQUEST_TRUNCATE:
        return encode_result(ftruncate(descriptor, arguments[1]));
    case CREEK_REQUEST_SYNC:
        return encode_result(fsync(descriptor));
    case CREEK_REQUEST_FSTAT:
        return get_file_status(descriptor, reply);
    case CREEK_REQUEST_FSTATFS:
        return get_file_system_status(descriptor, reply);
    default:
        return -ENOSYS;
    }
}

/* Returns the path that starts at `offset` in the operands, or NULL if it has no terminator. */
static const char *get_path_operand(const struct file_request *request, size_t offset)
{
    const char *path = request->operands + offset;
    return memchr(path, '\0', request->operand_bytes - offset) != NULL ? path : NULL;
}

static int64_t serve_path(int ue, const struct file_request *request, struct file_reply *reply)
{
    const int64_t *arguments = request->header.arguments;
    const char *path = get_path_operand(request, 0);
    if (path == NULL)
        return -EINVAL;
    const char *second_path = get_path_operand(request, strlen(path) + 1);
    switch (request->header.kind) {
    case CREEK_REQUEST_OPEN:
        return open_file(ue, path, arguments);
    case CREEK_REQUEST_STAT:
        return inspect_path(path, arguments[0] != 0 ? 0 : O_NOFOLLOW, get_file_status, reply);
    case CREEK_REQUEST_STATFS:
        return inspect_path(path, 0, get_file_system_status, reply);
    case CREEK_REQUEST_UNLINK:
        return sandbox_remove(path, 0);
    case CREEK_REQUEST_RMDIR:
        return sandbox_remove(path, AT_REMOVEDIR);
    case CREEK_REQUEST_MKDIR:
        return sandbox_make_directory(path, (mode_t)arguments[0]);
    case CREEK_REQUEST_RENAME:
        return second_path != NULL ? sandbox_rename(path, second_path) : -EINVAL;
    default:
        return -ENOSYS;
    }
}

bool files_serve(int ue, const struct file_request *request, struct file_reply *reply)
{
    memset(reply, 0, sizeof *reply);
    int64_t result = 0;
    if (request->header.kind < CREEK_REQUEST_GETCWD)
        result = serve_path(ue, request, reply);
    else if (request->header.kind == CREEK_REQUEST_GETCWD)
        result = get_working_directory(reply);
    else
        result = serve_handle(ue, request, reply);
    reply->result = result < 0 ? -convert_errno((int)-result) : (int32_t)result;
    return result != -EAGAIN && result != -EINTR;
}
