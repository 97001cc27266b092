/* An output section's name starts a line. Each input section follows, indented, as
 * "NAME 0xADDRESS 0xSIZE OBJECT"; a long name has a line to itself. */
#include "tools/rccecc/link_map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct placement parse_input_section(const char *line, uint64_t address)
{
    const struct placement not_found = {0};
    char *cursor = strstr(line, " 0x");
    if (!cursor)
        return not_found;
    uint64_t start = strtoull(cursor, &cursor, 16);
    cursor += strspn(cursor, " ");
    if (strncmp(cursor, "0x", 2) != 0)
        return not_found;
    uint64_t end = start + strtoull(cursor, &cursor, 16);
    if (address < start || address >= end)
        return not_found;
    return (struct placement){end, strdup(cursor + strspn(cursor, " "))};
}

struct placement link_map_find(const char *map_path, const char *output_section, uint64_t address)
{
    struct placement found = {0};
    FILE *map = fopen(map_path, "r");
    if (!map)
        return found;
    char *line = NULL;
    size_t capacity = 0;
    bool in_section = false;
    while (!found.object && getline(&line, &capacity, map) > 0) {
        line[strcspn(line, "\n")] = '\0';
        if (line[0] != ' ') {
            line[strcspn(line, " ")] = '\0';
            in_section = strcmp(line, output_section) == 0;
        } else if (in_section) {
            found = parse_input_section(line, address);
        }
    }
    free(line);
    fclose(map);
    return found;
}
