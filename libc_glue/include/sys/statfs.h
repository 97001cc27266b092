#ifndef CREEK_SYS_STATFS_H
#define CREEK_SYS_STATFS_H

#include <sys/cdefs.h>
#include <sys/types.h>

struct statfs {
    long f_type;
    long f_bsize;
    __uint64_t f_blocks, f_bfree, f_bavail;
    __uint64_t f_files, f_ffree;
    struct {
        int __val[2];
    } f_fsid;
    long f_namelen;
    long f_frsize;
    long f_flags;
};

__BEGIN_DECLS
int statfs(const char *path, struct statfs *status);
int fstatfs(int descriptor, struct statfs *status);
__END_DECLS

#endif
