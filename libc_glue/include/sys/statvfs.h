#ifndef CREEK_SYS_STATVFS_H
#define CREEK_SYS_STATVFS_H

#include <sys/cdefs.h>
#include <sys/types.h>

#define ST_RDONLY 1
#define ST_NOSUID 2

struct statvfs {
    unsigned long f_bsize, f_frsize;
    __uint64_t f_blocks, f_bfree, f_bavail;
    __uint64_t f_files, f_ffree, f_favail;
    unsigned long f_fsid, f_flag, f_namemax;
};

__BEGIN_DECLS
int statvfs(const char *__restrict path, struct statvfs *__restrict status);
int fstatvfs(int descriptor, struct statvfs *status);
__END_DECLS

#endif
