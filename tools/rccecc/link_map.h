/* Which object file the linker put at an address, from its -Map output. */
#ifndef TOOLS_RCCECC_LINK_MAP_H
#define TOOLS_RCCECC_LINK_MAP_H

#include <stdint.h>

struct placement {
    uint64_t end;
    char *object;
};

/* The object is NULL if the map doesn't say; otherwise the caller frees it. */
struct placement link_map_find(const char *map_path, const char *output_section, uint64_t address);

#endif
