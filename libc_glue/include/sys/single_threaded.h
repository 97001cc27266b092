/* glibc's header. libstdc++ reads this variable to leave out locked instructions. */
#ifndef CREEK_SYS_SINGLE_THREADED_H
#define CREEK_SYS_SINGLE_THREADED_H

static const char __libc_single_threaded = 1; /* NOLINT: glibc's name */

#endif
