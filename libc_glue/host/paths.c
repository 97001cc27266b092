/* The calls that take a path. The launcher serves them, except for staged files and devices. */
#include "libc_glue/host/channel.h"
#include "libc_glue/host/file.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int _rename(const char *old_path, const char *new_path);

enum { PATH_MAX_BYTES = CREEK_REQUEST_MAX_OPERAND_BYTES / 2 };

static bool find_local_file(const char *path, struct creek_file *file)
{
    return path && (creek_find_staged_file(path, file) || creek_find_device(path, file));
}

/* Returns the size of `path` with its terminator, or -1 if the launcher does not serve it. */
static int get_host_path_bytes(const char *path)
{
    struct creek_file local_file;
    if (!path)
        return creek_fail(EFAULT);
    if (find_local_file(path, &local_file))
        return creek_fail(EROFS);
    size_t bytes = strlen(path) + 1;
    return bytes <= PATH_MAX_BYTES ? (int)bytes : creek_fail(ENAMETOOLONG);
}

int creek_request_path(enum creek_host_request_kind kind, const char *path, int first_argument,
                       int second_argument)
{
    struct creek_host_request request = {0, kind, {first_argument, second_argument}};
    int bytes = get_host_path_bytes(path);
    return bytes < 0 ? -1 : creek_channel_request(&request, path, (size_t)bytes);
}

/* Returns the descriptor that `path` is an alias of, or -1. */
static int find_standard_descriptor(const char *path)
{
    static const char *const aliases[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int descriptor = 0; path && descriptor <= STDERR_FILENO; descriptor++)
        if (strcmp(path, aliases[descriptor]) == 0)
            return descriptor;
    return -1;
}

static int open_file(struct creek_file *file, const char *path, int flags, int mode)
{
    bool is_read_only = (flags & (O_ACCMODE | O_TRUNC)) == O_RDONLY;
    if (path &&
        (creek_find_device(path, file) || (is_read_only && creek_find_staged_file(path, file)))) {
        if ((flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL))
            return creek_fail(EEXIST);
        if (flags & O_DIRECTORY)
            return creek_fail(ENOTDIR);
    } else {
        int handle = creek_request_path(CREEK_REQUEST_OPEN, path, flags, mode);
        if (handle < 0)
            return -1;
        *file = (struct creek_file){.operations = &creek_host_file_operations, .handle = handle};
    }
    file->flags = flags;
    return 0;
}

int _open(const char *path, int flags, ...)
{
    static struct creek_file files[CREEK_DESCRIPTORS];
    va_list arguments;
    va_start(arguments, flags);
    int mode = flags & O_CREAT ? va_arg(arguments, int) : 0;
    va_end(arguments);

    int descriptor = find_standard_descriptor(path);
    if (descriptor >= 0)
        return dup(descriptor);
    descriptor = creek_find_free_descriptor(0);
    if (descriptor < 0)
        return -1;
    struct creek_file *file = files;
    while (file->descriptor_count > 0) /* a free descriptor implies a free entry */
        file++;
    if (open_file(file, path, flags, mode) < 0)
        return -1;
    creek_attach_descriptor(descriptor, file);
    return descriptor;
}

int creat(const char *path, mode_t mode)
{
    return _open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

static int get_path_status(const char *path, bool follows_link, struct stat *status)
{
    int descriptor = find_standard_descriptor(path);
    if (descriptor >= 0)
        return _fstat(descriptor, status);
    struct creek_file local_file;
    struct creek_file_status source;
    if (find_local_file(path, &local_file))
        local_file.operations->get_status(&local_file, &source);
    else if (creek_request_path(CREEK_REQUEST_STAT, path, follows_link, 0) >= 0)
        creek_channel_read_reply(&source, sizeof source);
    else
        return -1;
    return creek_convert_status(&source, status);
}

int _stat(const char *restrict path, struct stat *restrict status)
{
    return get_path_status(path, true, status);
}

int lstat(const char *restrict path, struct stat *restrict status)
{
    return get_path_status(path, false, status);
}

/* Checks `mode` against the owner's permissions. */
int access(const char *path, int mode)
{
    struct stat status;
    if (_stat(path, &status) < 0)
        return -1;
    mode_t required_bits = (mode_t)mode * S_IXUSR;
    return (status.st_mode & required_bits) == required_bits ? 0 : creek_fail(EACCES);
}

int truncate(const char *path, off_t length)
{
    int descriptor = _open(path, O_WRONLY);
    if (descriptor < 0)
        return -1;
    int result = ftruncate(descriptor, length);
    return _close(descriptor) < 0 ? -1 : result;
}

int _unlink(const char *path)
{
    return creek_request_path(CREEK_REQUEST_UNLINK, path, 0, 0);
}

int _link(const char *, const char *)
{
    return creek_fail(ENOSYS);
}

int _rename(const char *old_path, const char *new_path)
{
    int old_bytes = get_host_path_bytes(old_path);
    int new_bytes = get_host_path_bytes(new_path);
    if (old_bytes < 0 || new_bytes < 0)
        return -1;
    char paths[2 * PATH_MAX_BYTES];
    memcpy(paths, old_path, (size_t)old_bytes);
    memcpy(paths + old_bytes, new_path, (size_t)new_bytes);
    struct creek_host_request request = {.kind = CREEK_REQUEST_RENAME};
    return creek_channel_request(&request, paths, (size_t)(old_bytes + new_bytes));
}

int mkdir(const char *path, mode_t mode)
{
    return creek_request_path(CREEK_REQUEST_MKDIR, path, (int)mode, 0);
}

/* Creates only regular files. */
int mknod(const char *path, mode_t mode, dev_t)
{
    if (!S_ISREG(mode) && (mode & S_IFMT) != 0)
        return creek_fail(EPERM);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL, mode & ~(mode_t)S_IFMT);
    return descriptor < 0 ? -1 : close(descriptor);
}

int rmdir(const char *path)
{
    return creek_request_path(CREEK_REQUEST_RMDIR, path, 0, 0);
}

/* newlib's remove fails on a directory. */
int remove(const char *path)
{
    return _unlink(path) < 0 && (errno != EISDIR || rmdir(path) < 0) ? -1 : 0;
}

/* newlib's tmpfile uses /tmp, which is outside the sandbox. */
FILE *tmpfile(void)
{
    char path[] = "tmpfile.XXXXXX";
    int descriptor = mkstemp(path);
    if (descriptor < 0)
        return NULL;
    FILE *file = _unlink(path) == 0 ? fdopen(descriptor, "w+") : NULL;
    if (!file)
        _close(descriptor);
    return file;
}

char *getcwd(char *path, size_t capacity)
{
    struct creek_host_request request = {.kind = CREEK_REQUEST_GETCWD};
    int length = creek_channel_request(&request, NULL, 0);
    if (length < 0)
        return NULL;
    if ((path || capacity > 0) && capacity <= (size_t)length) {
        errno = ERANGE;
        return NULL;
    }
    if (!path)
        path = malloc(capacity > 0 ? capacity : (size_t)length + 1);
    if (path) {
        creek_channel_read_reply(path, (size_t)length);
        path[length] = '\0';
    }
    return path;
}
