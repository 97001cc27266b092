#include "tools/rccerun/input.h"

#include "tools/rccerun/failure.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

GBytes *input_read(const char *description, const char *path, size_t limit_kib)
{
    FILE *file = fopen(path, "rbe");
    struct stat status;
    if (file == NULL || fstat(fileno(file), &status) != 0)
        fail("cannot open %s %s: %s", description, path, g_strerror(errno));

    size_t limit = limit_kib * 1024;
    GByteArray *content = g_byte_array_new();
    guint8 chunk[BUFSIZ];
    while (!feof(file)) {
        size_t bytes = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file))
            fail("cannot read %s %s: %s", description, path, g_strerror(errno));
        if ((size_t)status.st_size > limit || content->len + bytes > limit)
            fail("%s %s is larger than the limit of %s", description, path,
                 g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS));
        g_byte_array_append(content, chunk, (guint)bytes);
    }
    (void)fclose(file);
    return g_byte_array_free_to_bytes(content);
}
