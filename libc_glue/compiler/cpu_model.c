/* What __builtin_cpu_supports and __builtin_cpu_is read: an Intel processor with none of the
 * features that they know, the earliest of which is CMOV. */
#include <stdint.h>

enum { VENDOR_INTEL = 1, EXTRA_FEATURE_WORDS = 8 };

int __cpu_indicator_init(void); /* NOLINT: gcc's names */

const struct {
    uint32_t vendor, type, subtype, features;
} __cpu_model = {.vendor = VENDOR_INTEL}; /* NOLINT */

const uint32_t __cpu_features2[EXTRA_FEATURE_WORDS]; /* NOLINT */

int __cpu_indicator_init(void) /* NOLINT */
{
    return 0;
}
