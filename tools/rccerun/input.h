#ifndef TOOLS_RCCERUN_INPUT_H
#define TOOLS_RCCERUN_INPUT_H

#include <glib.h>

/* Returns the content of the file or pipe `path`. Fails with a message that includes
 * `description` if it is unreadable or longer than `limit_kib`. */
GBytes *input_read(const char *description, const char *path, size_t limit_kib);

#endif
