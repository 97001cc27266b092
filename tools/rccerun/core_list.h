/* A list of core IDs, from a host file or -cores. An entry is "7", "07", "rck07" or a range such as
 * "40-47". Commas, semicolons or white space separate entries, and # starts a comment. */
#ifndef TOOLS_RCCERUN_CORE_LIST_H
#define TOOLS_RCCERUN_CORE_LIST_H

#include "abi/memory_map.h"

#include <glib.h>
#include <stdint.h>

#define HOST_FILE_MAX_KIB 1024

struct core_list {
    int count;
    uint8_t cores[CREEK_MAX_CORES];
};

/* On failure, sets `error`, and `line` to the number of the line at fault or 0. */
bool core_list_parse(const char *text, size_t bytes, struct core_list *list, int *line,
                     GError **error);

#endif
