/* newlib has POSIX's line readers only under private names. */
#include_next <stdio.h>

#if !defined(CREEK_STDIO_H) && __POSIX_VISIBLE >= 200809
#define CREEK_STDIO_H

#include <sys/cdefs.h>

__BEGIN_DECLS
ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *file);
ssize_t getline(char **line, size_t *capacity, FILE *file);
__END_DECLS

#endif
