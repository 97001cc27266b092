#ifndef CREEK_SYS_RANDOM_H
#define CREEK_SYS_RANDOM_H

#include <sys/cdefs.h>
#include <sys/types.h>

#define GRND_NONBLOCK 1
#define GRND_RANDOM   2

__BEGIN_DECLS
int getentropy(void *buffer, size_t bytes);
ssize_t getrandom(void *buffer, size_t bytes, unsigned flags);
__END_DECLS

#endif
