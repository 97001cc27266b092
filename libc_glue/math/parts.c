/* A long double's exponent, its neighbours and its order. */
#include "libc_glue/math/extended.h"

#include <float.h>
#include <limits.h>

long double frexpl(long double x, int *exponent)
{
    *exponent = 0;
    if (x == 0 || !isfinite(x))
        return x;
    struct creek_x87_parts parts = creek_x87_split(x);
    *exponent = (int)parts.exponent + 1;
    return creek_x87_scale(parts.significand, -1); /* exact at any precision control */
}

long double scalblnl(long double x, long exponent)
{
    return creek_set_math_errno(creek_x87_scale(x, exponent), x, 0);
}

long double scalbnl(long double x, int exponent)
{
    return scalblnl(x, exponent);
}

long double ldexpl(long double x, int exponent)
{
    return scalblnl(x, exponent);
}

long double logbl(long double x)
{
    return creek_x87_split(x).exponent;
}

int ilogbl(long double x)
{
    if (isnan(x))
        return FP_ILOGBNAN;
    if (x == 0)
        return FP_ILOGB0;
    return isinf(x) ? INT_MAX : (int)logbl(x);
}

long double nextafterl(long double x, long double toward)
{
    if (isunordered(x, toward))
        return x + toward;
    if (x == toward)
        return toward;
    if (isinf(x))
        return copysignl(LDBL_MAX, x);
    if (x == 0)
        return copysignl(LDBL_TRUE_MIN, toward);
    struct creek_x87_parts parts = creek_x87_split(fabsl(x));
    int outward = (toward > x) == (x > 0);
    /* Numbers are twice as dense just below a power of two. */
    long double exponent = parts.exponent - (!outward && parts.significand == 1);
    long double step = fmaxl(creek_x87_scale(LDBL_EPSILON, exponent), LDBL_TRUE_MIN);
    return creek_set_math_errno(copysignl(fabsl(x) + (outward ? step : -step), x), x, 0);
}

long double nexttowardl(long double x, long double toward)
{
    return nextafterl(x, toward);
}

long double fmaxl(long double x, long double y)
{
    return isnan(x) || isless(x, y) ? y : x;
}

long double fminl(long double x, long double y)
{
    return isnan(x) || isgreater(x, y) ? y : x;
}

long double fdiml(long double x, long double y)
{
    return islessequal(x, y) ? 0 : creek_set_math_errno(x - y, x, y);
}
