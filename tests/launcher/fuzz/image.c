/* An image and its boot block are refused, or can be flashed. */
#include "tests/launcher/fuzz/fuzz.h"
#include "tools/rccerun/flash.h"

enum { FLASH_MAX_BYTES = 1 << 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autoptr(GBytes) file = g_bytes_new(data, bytes);
    g_autoptr(GByteArray) launch_data = g_byte_array_append(g_byte_array_new(), (guint8[]){0}, 1);
    g_autoptr(GError) error = NULL;
    struct program program = {.data = launch_data};
    if (image_parse(&program.image, file, &error) && program.image.memory->len < FLASH_MAX_BYTES) {
        g_autoptr(GString) object = flash_format_object(&program);
        g_assert(g_str_has_suffix(object->str, "\n/eof\n"));
    }
    image_clear(&program.image);
    return 0;
}
