/* From addresses to functions and source lines. */
#ifndef TOOLS_COMMON_SOURCE_MAP_H
#define TOOLS_COMMON_SOURCE_MAP_H

#include <elfutils/libdwfl.h>
#include <glib.h>

/* Takes over the descriptor of an ELF file. If that cannot be read, no address is known. */
Dwfl *source_map_open(int descriptor);

/* Returns the name of the function that contains `address`, or NULL. */
const char *source_map_get_function(Dwfl *symbols, Dwarf_Addr address);

/* Returns the name of the compilation unit that contains `address`, or NULL. */
const char *source_map_get_unit_name(Dwfl *symbols, Dwarf_Addr address);

/* Returns whether `address` lies in code that was compiled from Creekbed's runtime. */
bool source_map_is_runtime(Dwfl *symbols, Dwarf_Addr address);

/* Returns "function at file:line" for `address`, then for each call that was inlined there. */
GStrv source_map_describe(Dwfl *symbols, Dwarf_Addr address);

#endif
