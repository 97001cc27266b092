/* A program as rccecc links it: an ELF file with an empty boot block and a reset stub. */
#ifndef TOOLS_RCCERUN_IMAGE_H
#define TOOLS_RCCERUN_IMAGE_H

#include "abi/boot_block.h"

#include <glib.h>

#define IMAGE_MAX_KIB (256u << 10)

struct image {
    GBytes *file;
    GByteArray *memory; /* the initialised bytes, from CREEK_IMAGE_BASE on */
    GBytes *reset_stub; /* ends at the top of the address space */
    uint32_t boot_block_address;
    uint32_t launch_address; /* past the image and its bss */
};

/* Whatever the result, the caller clears the image. */
bool image_parse(struct image *image, GBytes *file, GError **error);
void image_clear(struct image *image);

/* Returns 1 if `image` defines the symbol `name`, 0 if not, and -1 if it has been stripped. */
int image_has_symbol(const struct image *image, const char *name);

/* Returns a descriptor of a copy of the file, which a rebuild during the run cannot change. */
int image_open_copy(const struct image *image);

#endif
