/* File access at 64-bit offsets, which leaves the file position unchanged. Each function takes an
 * ordinary descriptor, and returns -1 with errno on failure. */
#ifndef LIBC_GLUE_POSITIONED_H
#define LIBC_GLUE_POSITIONED_H

#include "abi/host_requests.h"

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* These transfer the blocks of `runs` from or to `data`, where they lie consecutively, and return
 * the byte count. A read stops at the end of the file. `run_count` has no limit, and the blocks may
 * total up to INT_MAX bytes. */
ssize_t creek_read_runs(int descriptor, const struct creek_file_run *runs, size_t run_count,
                        void *data);
ssize_t creek_write_runs(int descriptor, const struct creek_file_run *runs, size_t run_count,
                         const void *data);

int64_t creek_get_file_size(int descriptor);
int creek_set_file_size(int descriptor, int64_t bytes);

#endif
