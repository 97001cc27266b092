/* newlib declares lstat and mknod for a few systems only. */
#ifndef CREEK_SYS_STAT_H
#define CREEK_SYS_STAT_H

#include_next <sys/stat.h>

__BEGIN_DECLS
int lstat(const char *__restrict path, struct stat *__restrict status);
int mknod(const char *path, mode_t mode, dev_t device);
__END_DECLS

#endif
