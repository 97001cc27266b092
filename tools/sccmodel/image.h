/* sccKit's image files: the .obj that holds a core's memory and the .mt that assigns one to each
 * core. */
#ifndef SCCMODEL_IMAGE_H
#define SCCMODEL_IMAGE_H

#include "tools/sccmodel/chip.h"

#include <glib.h>

enum { IMAGE_MAX_FILE_BYTES = 1 << 30 };

struct segment {
    uint64_t address;
    GByteArray *bytes;
    bool loose_origin; /* its /origin line is in a form that sccMerge would not relocate */
    unsigned line;
};

/* Each returns NULL and sets the error, which names the line, if the text is malformed. */
GArray *image_parse_obj(const char *text, size_t length, GError **error); /* of struct segment */
GArray *image_parse_mt(const char *text, size_t length, GError **error);  /* of struct placement */

typedef GArray *image_parser(const char *text, size_t length, GError **error);
GArray *image_read(const char *path, image_parser *parse, GError **error);

struct placement {
    unsigned core, controller;
    unsigned position; /* among the controller's cores */
    char *obj_path;
    bool five_columns;
    unsigned line;
};

GQuark image_error_quark(void);
#define image_fail(error, ...) g_set_error(error, image_error_quark(), 0, __VA_ARGS__)

#endif
