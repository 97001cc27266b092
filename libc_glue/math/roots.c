#include "libc_glue/math/extended.h"

/* newlib's sqrt and sqrtf call these; its own find one bit at a time. */
double __ieee754_sqrt(double x);
float __ieee754_sqrtf(float x);

double __ieee754_sqrt(double x)
{
    return (double)creek_x87_square_root(x);
}

float __ieee754_sqrtf(float x)
{
    return (float)creek_x87_square_root(x);
}

long double sqrtl(long double x)
{
    return creek_set_math_errno(creek_x87_square_root(x), x, 0);
}
