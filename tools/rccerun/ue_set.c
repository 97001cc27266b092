#include "tools/rccerun/ue_set.h"

#include <glib.h>

static bool is_plural(uint64_t ues)
{
    return __builtin_popcountll(ues) > 1;
}

char *ue_set_format(uint64_t ues)
{
    GString *name = g_string_new(is_plural(ues) ? "UEs" : "UE");
    for (const char *separator = " "; ues != 0; separator = ", ") {
        int first = __builtin_ctzll(ues);
        int end = first + __builtin_ctzll(~(ues >> first));
        g_string_append_printf(name, "%s%d", separator, first);
        if (end > first + 1)
            g_string_append_printf(name, "-%d", end - 1);
        ues &= ~(ue_get_bit(end) - 1);
    }
    return g_string_free(name, FALSE);
}

const char *ue_set_conjugate_have(uint64_t ues)
{
    return is_plural(ues) ? "have" : "has";
}

uint64_t ue_set_take_equal(char *texts[CREEK_MAX_CORES], const char *text)
{
    uint64_t matches = 0;
    for (int ue = 0; ue < CREEK_MAX_CORES; ue++) {
        if (g_strcmp0(texts[ue], text) == 0) {
            matches |= ue_get_bit(ue);
            g_clear_pointer(&texts[ue], g_free);
        }
    }
    return matches;
}
