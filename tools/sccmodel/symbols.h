/* Names for addresses, from the ELF files that the user gives. */
#ifndef SCCMODEL_SYMBOLS_H
#define SCCMODEL_SYMBOLS_H

#include "tools/sccmodel/core.h"

/* Makes the ELF file at `path` the image of the cores in `core_mask`. Prints the cause on failure.
 */
bool symbols_open(const char *path, uint64_t core_mask);

/* Images are numbered from 1 in the order of opening; a core without an ELF file has image 0. */
unsigned symbols_get_image(unsigned core);
unsigned symbols_count_images(void);

/* Returns NULL if `image` has no function at `pc`. */
const char *symbols_get_function(unsigned image, uint32_t pc);

/* The caller frees the results of these. "function at file:line", then any calls inlined there: */
char *symbols_describe(unsigned core, uint32_t pc);
/* The linear `address`, with the variable that contains it: */
char *symbols_describe_data(unsigned core, uint32_t address);
/* A backtrace from core->pc, in which each line starts with its newline: */
char *symbols_describe_stack(const struct core *core);

#endif
