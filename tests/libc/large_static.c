/* Programs in use have 64 MiB of static data. */
#include "tests/check.h"

static volatile char buffer[64 << 20];

int main(void)
{
    for (size_t i = 0; i < sizeof buffer; i += 0x10001)
        CHECK_EQUAL(buffer[i]++, 0);
    CHECK_EQUAL(buffer[sizeof buffer - 1], 0);
    return 0;
}
