/* Written with expm1 and log1p, so that nothing cancels near zero. */
#include "libc_glue/math/extended.h"

/* Beyond these, e^-x is negligible relative to e^x, and 1 relative to x^2. */
#define LARGE_EXPONENT 23
#define LARGE_ARGUMENT 0x1p33L

/* e^|x| / 2, which overflows later than e^|x|. */
static long double compute_half_exponential(long double x)
{
    long double root = expl(fabsl(x) / 2);
    return creek_set_math_errno(root / 2 * root, x, 0);
}

long double sinhl(long double x)
{
    if (isgreater(fabsl(x), LARGE_EXPONENT))
        return copysignl(compute_half_exponential(x), x);
    long double exp_minus_1 = expm1l(fabsl(x));
    return copysignl((exp_minus_1 + exp_minus_1 / (exp_minus_1 + 1)) / 2, x);
}

long double coshl(long double x)
{
    if (isgreater(fabsl(x), LARGE_EXPONENT))
        return compute_half_exponential(x);
    long double power = expl(fabsl(x));
    return (power + 1 / power) / 2;
}

long double tanhl(long double x)
{
    if (isgreater(fabsl(x), LARGE_EXPONENT))
        return copysignl(1, x);
    long double exp_minus_1 = expm1l(2 * fabsl(x));
    return copysignl(exp_minus_1 / (exp_minus_1 + 2), x);
}

long double asinhl(long double x)
{
    long double magnitude = fabsl(x);
    if (isgreater(magnitude, LARGE_ARGUMENT))
        return copysignl(logl(magnitude) + CREEK_LN_2, x);
    return copysignl(log1pl(magnitude + x * x / (1 + sqrtl(1 + x * x))), x);
}

long double acoshl(long double x)
{
    if (isgreater(x, LARGE_ARGUMENT))
        return logl(x) + CREEK_LN_2;
    return log1pl(x - 1 + sqrtl(x - 1) * sqrtl(x + 1));
}

long double atanhl(long double x)
{
    long double magnitude = fabsl(x);
    return creek_set_math_errno(copysignl(log1pl(2 * magnitude / (1 - magnitude)) / 2, x), x, 0);
}
