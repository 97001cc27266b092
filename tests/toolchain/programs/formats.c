/* Prints the same text with any C library whose conversions are exact. */
#include "tests/check.h"

#include <float.h>
#include <math.h>

static void print_formats(long double value, int digits)
{
    double narrow = (double)value;
    printf("%.*f %.*e %.*g %#.*f %g\n", digits, narrow, digits, narrow, digits, narrow, digits % 3,
           narrow, narrow);
    char text[40];
    snprintf(text, sizeof text, "%.20Le", value);
    printf("%s %.*Lg %d\n", text, digits, value, strtold(text, NULL) == value);
}

int main(void)
{
    static const long double edges[] = {0,       -0.0L, 0.5L,    1.5L,         2.5L,      0.05L,
                                        0.95L,   9.5L,  99.5L,   0.125L,       999999.5L, 0.0009L,
                                        1e22L,   1e23L, DBL_MAX, DBL_TRUE_MIN, LDBL_MAX,  LDBL_MIN,
                                        INFINITY};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        for (int digits = 0; digits < 8; digits++)
            print_formats(edges[i], digits);
    printf("%Lf %.17000Lf %.2000f\n", LDBL_MAX, LDBL_MIN * 2 - LDBL_TRUE_MIN, 1.0);

    uint32_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        long double value = (int32_t)check_random(&seed) >> i % 32;
        if (i % 2)
            value += check_random(&seed) * 0x1p-32L;
        int range = i % 10 ? 40 : 1100;
        int exponent = (int)(check_random(&seed) % (uint32_t)(2 * range)) - range;
        print_formats(ldexpl(value, exponent), (int)(check_random(&seed) % 60));
    }
    return 0;
}
