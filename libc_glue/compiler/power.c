#include "libc_glue/compiler/helpers.h"

long double __powixf2(long double base, int exponent)
{
    long double result = 1;
    for (int remaining_exponent = exponent; remaining_exponent != 0; remaining_exponent /= 2) {
        if (remaining_exponent % 2 != 0)
            result *= base;
        base *= base;
    }
    return exponent < 0 ? 1 / result : result;
}

double __powidf2(double base, int exponent)
{
    return (double)__powixf2(base, exponent);
}

float __powisf2(float base, int exponent)
{
    return (float)__powixf2(base, exponent);
}
