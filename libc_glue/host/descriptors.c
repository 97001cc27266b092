/* The calls that take a file descriptor. */
#include "libc_glue/host/file.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/param.h>
#include <unistd.h>

static struct creek_file *files[CREEK_DESCRIPTORS] = {&creek_console[0], &creek_console[1],
                                                      &creek_console[2]};

struct creek_file *creek_get_file(int descriptor)
{
    if (descriptor >= 0 && descriptor < CREEK_DESCRIPTORS && files[descriptor])
        return files[descriptor];
    errno = EBADF;
    return NULL;
}

struct creek_file *creek_get_file_for(int descriptor, int access)
{
    struct creek_file *file = creek_get_file(descriptor);
    if (!file || (file->flags & O_ACCMODE) == O_RDWR || (file->flags & O_ACCMODE) == access)
        return file;
    errno = EBADF;
    return NULL;
}

int creek_find_free_descriptor(int minimum)
{
    for (int descriptor = minimum; descriptor < CREEK_DESCRIPTORS; descriptor++)
        if (!files[descriptor])
            return descriptor;
    return creek_fail(EMFILE);
}

void creek_attach_descriptor(int descriptor, struct creek_file *file)
{
    file->descriptor_count++;
    files[descriptor] = file;
}

int _close(int descriptor)
{
    struct creek_file *file = creek_get_file(descriptor);
    if (!file)
        return -1;
    files[descriptor] = NULL;
    return --file->descriptor_count == 0 && file->operations->close ? file->operations->close(file)
                                                                    : 0;
}

int _read(int descriptor, void *data, size_t bytes)
{
    struct creek_file *file = creek_get_file_for(descriptor, O_RDONLY);
    if (!file)
        return -1;
    size_t done = 0;
    while (done < bytes) {
        int count = file->operations->read(file, (char *)data + done, bytes - done);
        if (count < 0 && done == 0)
            return -1;
        if (count <= 0)
            break;
        done += (size_t)count;
        if (!file->operations->seek) /* a stream: more may never come */
            break;
    }
    return (int)done;
}

int _write(int descriptor, const void *data, size_t bytes)
{
    struct creek_file *file = creek_get_file_for(descriptor, O_WRONLY);
    if (!file)
        return -1;
    size_t done = 0;
    while (done < bytes) {
        int count = file->operations->write(file, (const char *)data + done, bytes - done);
        if (count <= 0)
            return done ? (int)done : count;
        done += (size_t)count;
    }
    return (int)done;
}

off_t _lseek(int descriptor, off_t offset, int whence)
{
    struct creek_file *file = creek_get_file(descriptor);
    if (!file)
        return -1;
    if (!file->operations->seek)
        return creek_fail(ESPIPE);
    return file->operations->seek(file, offset, whence);
}

int creek_convert_status(const struct creek_file_status *source, struct stat *status)
{
    enum { BLOCK_BYTES = 4096, SECTOR_BYTES = 512 };
    *status = (struct stat){.st_mode = source->mode,
                            .st_ino = (ino_t)source->inode,
                            .st_nlink = (nlink_t)source->link_count,
                            .st_size = (off_t)source->bytes,
                            .st_blksize = BLOCK_BYTES,
                            .st_blocks = (blkcnt_t)howmany(source->bytes, SECTOR_BYTES)};
    status->st_atime = status->st_ctime = status->st_mtime = (time_t)source->modified;
    return status->st_size == source->bytes ? 0 : creek_fail(EOVERFLOW);
}

int _fstat(int descriptor, struct stat *status)
{
    struct creek_file *file = creek_get_file(descriptor);
    struct creek_file_status source;
    if (!file || file->operations->get_status(file, &source) < 0)
        return -1;
    return creek_convert_status(&source, status);
}

int _isatty(int descriptor)
{
    struct creek_file *file = creek_get_file(descriptor);
    if (file && file->operations->seek)
        errno = ENOTTY;
    return file && !file->operations->seek;
}

int fsync(int descriptor)
{
    struct creek_file *file = creek_get_file(descriptor);
    if (!file)
        return -1;
    return file->operations->sync ? file->operations->sync(file) : 0;
}

int fdatasync(int descriptor)
{
    return fsync(descriptor);
}

static int duplicate_descriptor(int descriptor, int minimum)
{
    struct creek_file *file = creek_get_file(descriptor);
    int copy = file ? creek_find_free_descriptor(minimum) : -1;
    if (copy >= 0)
        creek_attach_descriptor(copy, file);
    return copy;
}

int dup(int descriptor)
{
    return duplicate_descriptor(descriptor, 0);
}

int dup2(int descriptor, int copy)
{
    if (!creek_get_file(descriptor) || copy < 0 || copy >= CREEK_DESCRIPTORS)
        return creek_fail(EBADF);
    if (copy == descriptor)
        return copy;
    if (files[copy])
        _close(copy);
    return duplicate_descriptor(descriptor, copy);
}

int fcntl(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    int argument = command == F_DUPFD ? va_arg(arguments, int) : 0;
    va_end(arguments);
    struct creek_file *file = creek_get_file(descriptor);
    if (!file)
        return -1;
    switch (command) {
    case F_DUPFD:
        return argument < 0 ? creek_fail(EINVAL) : duplicate_descriptor(descriptor, argument);
    case F_GETFL:
        return file->flags & (O_ACCMODE | O_APPEND);
    case F_GETFD:
    case F_SETFD: /* close-on-exec means nothing without exec */
        return 0;
    default:
        return creek_fail(ENOSYS);
    }
}
