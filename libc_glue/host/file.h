/* An open file: the console, a file on the host, a staged file or a device. Descriptors that dup
 * has made share one. Each function returns -1 with errno on failure. */
#ifndef LIBC_GLUE_FILE_H
#define LIBC_GLUE_FILE_H

#include "abi/host_requests.h"

#include <errno.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>
#include <sys/types.h>

#define CREEK_DESCRIPTORS 64

struct creek_file;

/* `bytes` of the blocks of some runs, from byte `skipped_bytes` of the first run's blocks on. */
struct creek_file_extent {
    const struct creek_file_run *runs;
    size_t run_count;
    size_t skipped_bytes, bytes;
};

/* The read and write functions may transfer fewer bytes than requested. A null function makes its
 * call fail, except for sync and close, which then succeed. */
struct creek_file_operations {
    int (*read)(struct creek_file *file, void *data, size_t bytes);
    int (*write)(struct creek_file *file, const void *data, size_t bytes);
    int (*read_extent)(struct creek_file *file, const struct creek_file_extent *extent, void *data);
    int (*write_extent)(struct creek_file *file, const struct creek_file_extent *extent,
                        const void *data);
    off_t (*seek)(struct creek_file *file, off_t offset, int whence);
    int (*get_status)(struct creek_file *file, struct creek_file_status *status);
    int (*truncate)(struct creek_file *file, int64_t length);
    int (*sync)(struct creek_file *file);
    int (*close)(struct creek_file *file);
};

struct creek_file {
    const struct creek_file_operations *operations;
    int descriptor_count;
    int flags;  /* of open */
    int handle; /* private to the operations */
    off_t position;
};

extern struct creek_file creek_console[3];
extern const struct creek_file_operations creek_host_file_operations;

/* Returns the file behind `descriptor`, or NULL with errno. */
struct creek_file *creek_get_file(int descriptor);

/* Like creek_get_file, but fails unless the file is open for `access`, O_RDONLY or O_WRONLY. */
struct creek_file *creek_get_file_for(int descriptor, int access);

/* Returns the lowest free descriptor from `minimum` on, or -1 with errno. */
int creek_find_free_descriptor(int minimum);
void creek_attach_descriptor(int descriptor, struct creek_file *file);

/* Converts `source` to `status`. Fails with EOVERFLOW if the size does not fit off_t. */
int creek_convert_status(const struct creek_file_status *source, struct stat *status);

int creek_read_host_file(struct creek_file *file, void *data, size_t bytes);

/* Sends a request whose operand is `path`. Fails with EROFS for a staged file or a device. */
int creek_request_path(enum creek_host_request_kind kind, const char *path, int first_argument,
                       int second_argument);

/* If `path` names a staged file or a device, these fill in `file` and return true. */
bool creek_find_staged_file(const char *path, struct creek_file *file);
bool creek_find_device(const char *path, struct creek_file *file);

static inline int creek_fail(int error)
{
    errno = error;
    return -1;
}

#endif
