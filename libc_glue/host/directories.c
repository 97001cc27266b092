/* Directory streams on the host's directories. */
#include "libc_glue/host/channel.h"
#include "libc_glue/host/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct creek_directory {
    int descriptor;
    long next_index; /* of the next entry; the position that telldir reports */
    size_t buffer_offset, buffer_bytes;
    struct dirent entry;
    alignas(struct creek_directory_entry) char buffer[CREEK_REPLY_MAX_BYTES];
};

static DIR *create_stream(int descriptor)
{
    DIR *stream = calloc(1, sizeof *stream);
    if (stream)
        stream->descriptor = descriptor;
    return stream;
}

DIR *opendir(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0)
        return NULL;
    DIR *stream = create_stream(descriptor);
    if (!stream)
        close(descriptor);
    return stream;
}

DIR *fdopendir(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) < 0)
        return NULL;
    if (S_ISDIR(status.st_mode))
        return create_stream(descriptor);
    errno = ENOTDIR;
    return NULL;
}

int dirfd(DIR *stream)
{
    return stream->descriptor;
}

int closedir(DIR *stream)
{
    int descriptor = stream->descriptor;
    free(stream);
    return close(descriptor);
}

/* Returns false at the end of the directory, or with errno on failure. */
static bool fill_buffer(DIR *stream)
{
    const struct creek_file *file = creek_get_file(stream->descriptor);
    if (!file)
        return false;
    struct creek_host_request request = {
        0, CREEK_REQUEST_READ_DIRECTORY, {file->handle, sizeof stream->buffer}};
    int bytes = creek_channel_request(&request, NULL, 0);
    if (bytes <= 0)
        return false;
    stream->buffer_offset = 0;
    stream->buffer_bytes = (size_t)bytes;
    creek_channel_read_reply(stream->buffer, stream->buffer_bytes);
    return true;
}

struct dirent *readdir(DIR *stream)
{
    if (stream->buffer_offset == stream->buffer_bytes && !fill_buffer(stream))
        return NULL;
    const struct creek_directory_entry *source = (void *)(stream->buffer + stream->buffer_offset);
    stream->buffer_offset += source->entry_bytes;
    struct dirent *entry = &stream->entry;
    entry->d_ino = (ino_t)source->inode;
    entry->d_off = ++stream->next_index;
    entry->d_reclen = sizeof *entry;
    entry->d_type = source->type;
    strlcpy(entry->d_name, source->name, sizeof entry->d_name);
    return entry;
}

void rewinddir(DIR *stream)
{
    lseek(stream->descriptor, 0, SEEK_SET);
    stream->next_index = 0;
    stream->buffer_offset = stream->buffer_bytes;
}

long telldir(DIR *stream)
{
    return stream->next_index;
}

void seekdir(DIR *stream, long position)
{
    if (position < stream->next_index)
        rewinddir(stream);
    while (stream->next_index < position && readdir(stream))
        continue;
}

int alphasort(const struct dirent **left, const struct dirent **right)
{
    return strcoll((*left)->d_name, (*right)->d_name);
}

/* Appends a copy of `entry` to the `count` in `*list`, whose capacity is a power of two. */
static bool append_entry(struct dirent ***list, size_t count, const struct dirent *entry)
{
    if ((count & (count - 1)) == 0) {
        struct dirent **larger = reallocarray(*list, count > 0 ? 2 * count : 1, sizeof **list);
        if (!larger)
            return false;
        *list = larger;
    }
    struct dirent *copy = (*list)[count] = malloc(sizeof *copy);
    if (copy)
        *copy = *entry;
    return copy;
}

int scandir(const char *path, struct dirent ***result, int (*filter)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **))
{
    DIR *stream = opendir(path);
    if (!stream)
        return -1;
    struct dirent **list = NULL;
    size_t count = 0;
    int saved_errno = errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(stream));) {
        if (filter && !filter(entry))
            continue;
        if (!append_entry(&list, count, entry))
            break;
        count++;
    }
    int error = errno;
    closedir(stream);
    if (error != 0) {
        while (count > 0)
            free(list[--count]);
        free(list);
        return creek_fail(error);
    }
    if (compare && count > 1)
        qsort(list, count, sizeof *list, (int (*)(const void *, const void *))compare);
    errno = saved_errno;
    *result = list;
    return (int)count;
}
