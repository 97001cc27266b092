/* A host file gives distinct cores of the chip, or a one-line error. */
#include "tools/rccerun/core_list.h"
#include "tests/launcher/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    struct core_list list;
    g_autoptr(GError) error = NULL;
    int line = 0;
    if (!core_list_parse((const char *)data, bytes, &list, &line, &error)) {
        g_assert(strchr(error->message, '\n') == NULL);
        return 0;
    }
    bool is_listed[CREEK_MAX_CORES] = {0};
    for (int i = 0; i < list.count; i++) {
        g_assert(list.cores[i] < CREEK_MAX_CORES && !is_listed[list.cores[i]]);
        is_listed[list.cores[i]] = true;
    }
    return 0;
}
