/* The part of the host's files that a program may access: the working directory and each -allow.
 * Calls return what the system call would, or minus an errno. Anything outside is EACCES. */
#ifndef TOOLS_RCCERUN_SANDBOX_H
#define TOOLS_RCCERUN_SANDBOX_H

#include <glib.h>
#include <sys/types.h>

void sandbox_configure(const char *working_directory, const GPtrArray *allowed);
const char *sandbox_get_working_directory(void);

int sandbox_open(const char *path, int flags, mode_t mode);
int sandbox_make_directory(const char *path, mode_t mode);
int sandbox_remove(const char *path, int unlinkat_flags);
int sandbox_rename(const char *from, const char *to);

#endif
