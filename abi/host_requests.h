/* The file requests that abi/host_channel.h carries. Each structure has the same layout in 32-bit
 * and 64-bit programs. */
#ifndef ABI_HOST_REQUESTS_H
#define ABI_HOST_REQUESTS_H

#include <stdint.h>

#define CREEK_MAX_FILE_RUNS 256u /* in one request */

/* Each line gives the arguments; the operands -> the result; the reply data. A negative result is
 * minus newlib's errno. Paths end in a zero byte. Handles belong to one core; handle 0 is the
 * launcher's stdin, which only UE 0 may read. A write's data precedes it, in DATA records. */
enum creek_host_request_kind {
    CREEK_REQUEST_OPEN = 1,       /* newlib's O_ flags, mode; path -> handle */
    CREEK_REQUEST_STAT,           /* whether to follow a final link; path; creek_file_status */
    CREEK_REQUEST_STATFS,         /* path; struct creek_file_system_status */
    CREEK_REQUEST_UNLINK,         /* path */
    CREEK_REQUEST_RENAME,         /* old path, new path */
    CREEK_REQUEST_MKDIR,          /* mode; path */
    CREEK_REQUEST_RMDIR,          /* path */
    CREEK_REQUEST_GETCWD,         /* -> length; the path */
    CREEK_REQUEST_CLOSE,          /* handle */
    CREEK_REQUEST_READ,           /* handle, bytes -> count; the bytes */
    CREEK_REQUEST_WRITE,          /* handle, bytes -> count */
    CREEK_REQUEST_READ_RUNS,      /* handle, bytes, bytes to skip; runs -> count; the bytes */
    CREEK_REQUEST_WRITE_RUNS,     /* handle, bytes, bytes to skip; runs -> count */
    CREEK_REQUEST_SEEK,           /* handle, offset, whence -> position */
    CREEK_REQUEST_FSTAT,          /* handle; struct creek_file_status */
    CREEK_REQUEST_FSTATFS,        /* handle; struct creek_file_system_status */
    CREEK_REQUEST_TRUNCATE,       /* handle, length */
    CREEK_REQUEST_SYNC,           /* handle */
    CREEK_REQUEST_READ_DIRECTORY, /* handle, bytes -> count; struct creek_directory_entry... */
};

struct creek_host_request {
    uint32_t sequence; /* counts from 1 */
    uint32_t kind;
    int64_t arguments[3];
};

/* block_count blocks of a file; block i starts at offset + i * stride. */
struct creek_file_run {
    alignas(8) int64_t offset;
    uint32_t block_bytes, stride, block_count;
};

struct creek_file_status {
    int64_t bytes;
    uint32_t mode, modified, inode, link_count;
};

struct creek_file_system_status {
    uint64_t blocks, free_blocks, available_blocks, files, free_files;
    uint32_t type, block_bytes, name_max_bytes, is_read_only;
};

/* As Linux's getdents64 writes it. */
struct creek_directory_entry {
    uint64_t inode, next_offset;
    uint16_t entry_bytes; /* a multiple of 8 */
    uint8_t type;
    char name[];
};

#endif
