/* /dev/null and /dev/zero. The core serves them itself, so they need no launcher. */
#include "libc_glue/host/file.h"

#include <string.h>

enum device { DEVICE_NULL, DEVICE_ZERO };

static int read_device(struct creek_file *file, void *data, size_t bytes)
{
    if (file->handle == DEVICE_NULL)
        return 0;
    memset(data, 0, bytes);
    return (int)bytes;
}

static int write_device(struct creek_file *, const void *, size_t bytes)
{
    return (int)bytes;
}

static int read_device_extent(struct creek_file *file, const struct creek_file_extent *extent,
                              void *data)
{
    return read_device(file, data, extent->bytes);
}

static int write_device_extent(struct creek_file *, const struct creek_file_extent *extent,
                               const void *)
{
    return (int)extent->bytes;
}

static off_t seek_device(struct creek_file *, off_t, int)
{
    return 0;
}

static int get_device_status(struct creek_file *, struct creek_file_status *status)
{
    *status = (struct creek_file_status){.mode = S_IFCHR | DEFFILEMODE, .link_count = 1};
    return 0;
}

bool creek_find_device(const char *path, struct creek_file *file)
{
    static const struct creek_file_operations operations = {.read = read_device,
                                                            .write = write_device,
                                                            .read_extent = read_device_extent,
                                                            .write_extent = write_device_extent,
                                                            .seek = seek_device,
                                                            .get_status = get_device_status};
    bool is_null = strcmp(path, "/dev/null") == 0;
    if (!is_null && strcmp(path, "/dev/zero") != 0)
        return false;
    *file = (struct creek_file){.operations = &operations,
                                .handle = is_null ? DEVICE_NULL : DEVICE_ZERO};
    return true;
}
