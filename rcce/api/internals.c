/* Helpers of Intel's RCCE that programs call. */
#include "rcce/api/call.h"

void RC_cache_invalidate(void)
{
    creek_invalidate_mpb_lines();
}

int RCCE_qsort(char *elements, size_t count, size_t element_bytes,
               int (*compare)(const void *, const void *))
{
    qsort(elements, count, element_bytes, compare);
    return RCCE_SUCCESS;
}

int id_compare(const void *one, const void *other)
{
    int left = *(const int *)one;
    int right = *(const int *)other;
    return (left > right) - (left < right);
}

int RCCE_global_color(int, void *)
{
    return 1;
}
