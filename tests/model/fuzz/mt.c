/* A .mt file is refused with a message, or gives each listed core a distinct position. */
#include "tests/check.h"
#include "tools/sccmodel/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) placements = image_parse_mt((const char *)data, bytes, &error);
    CHECK(!placements != !error);
    uint64_t listed = 0;
    for (unsigned i = 0; placements && i < placements->len; i++) {
        const struct placement *placement = &g_array_index(placements, struct placement, i);
        CHECK(placement->core < CORES && !(listed & BIT(placement->core)));
        CHECK(placement->controller < CONTROLLERS && placement->position < CORES);
        listed |= BIT(placement->core);
    }
    return 0;
}
