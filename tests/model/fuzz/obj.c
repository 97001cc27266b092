/* Whatever an .obj file holds, what is loaded from it stays in the core's own memory. */
#include "tests/check.h"
#include "tools/sccmodel/layout.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

static const struct layout layout = {.controller_gigabytes = 8, .controller_cores = 12};
static const struct placement placement = {.position = 3};

static void check_line(void *context G_GNUC_UNUSED, uint64_t address,
                       const uint8_t line[LINE_BYTES] G_GNUC_UNUSED)
{
    uint64_t page = address >> SLOT_BITS;
    CHECK(address % LINE_BYTES == 0);
    CHECK((page >= 3 * 41 && page < 4 * 41) || page == 0x1F4 + 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) segments = image_parse_obj((const char *)data, bytes, &error);
    CHECK(!segments != !error);
    uint8_t line[LINE_BYTES] = {0};
    for (unsigned i = 0; segments && i < segments->len; i++) {
        const struct segment *segment = &g_array_index(segments, struct segment, i);
        uint64_t address = 0;
        if (layout_relocate(&layout, &placement, segment, &address))
            layout_load(address, segment->bytes, line, check_line, NULL);
    }
    return 0;
}
