#include "libc_glue/math/extended.h"

#include <fenv.h>

long double fabsl(long double x)
{
    return __builtin_fabsl(x);
}

long double copysignl(long double x, long double sign)
{
    return signbit(sign) ? -fabsl(x) : fabsl(x);
}

long double floorl(long double x)
{
    long double rounded = creek_x87_round(x);
    return copysignl(isgreater(rounded, x) ? rounded - 1 : rounded, x);
}

long double ceill(long double x)
{
    return -floorl(-x);
}

long double truncl(long double x)
{
    return copysignl(floorl(fabsl(x)), x);
}

long double modfl(long double x, long double *integer_part)
{
    *integer_part = truncl(x);
    return copysignl(isinf(x) ? 0 : x - *integer_part, x);
}

long double roundl(long double x)
{
    long double integer_part;
    return isgreaterequal(fabsl(modfl(x, &integer_part)), 0.5L) ? integer_part + copysignl(1, x)
                                                                : integer_part;
}

long lroundl(long double x)
{
    return lrintl(roundl(x));
}

long long llroundl(long double x)
{
    return llrintl(roundl(x));
}

long double nearbyintl(long double x)
{
    int was_inexact = fetestexcept(FE_INEXACT);
    long double rounded = creek_x87_round(x);
    if (!was_inexact)
        feclearexcept(FE_INEXACT);
    return rounded;
}

long double fmodl(long double x, long double y)
{
    return creek_set_math_errno(creek_x87_truncated_remainder(x, y), x, y);
}

long double remquol(long double x, long double y, int *quotient)
{
    long double remainder_value = creek_x87_nearest_remainder(x, y, quotient);
    if (!signbit(x) != !signbit(y))
        *quotient = -*quotient;
    return creek_set_math_errno(remainder_value, x, y);
}

long double remainderl(long double x, long double y)
{
    int quotient;
    return remquol(x, y, &quotient);
}
