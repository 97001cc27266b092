/* Replacements for the functions of newlib 3.3 that give wrong results. */
#include "libc_glue/math/extended.h"

double __ieee754_pow(double x, double y); /* NOLINT: newlib's names */

/* Sets errno if `narrowed` overflowed or underflowed where `wide` did not, and returns it. */
static long double check_range(long double narrowed, long double wide)
{
    if ((isinf(narrowed) || narrowed == 0) && narrowed != wide)
        errno = ERANGE;
    return narrowed;
}

static double narrow_to_double(long double value)
{
    return (double)check_range((volatile double){(double)value}, value);
}

static float narrow_to_float(long double value)
{
    return (float)check_range((volatile float){(float)value}, value);
}

/* newlib's loses the sign of zero and infinite results, and returns 1 for pow(-1, NAN). */
double pow(double x, double y)
{
    volatile double power = __ieee754_pow(x, y);
    return isnormal(power) && !isnan(y) ? power : narrow_to_double(powl(x, y));
}

float powf(float x, float y)
{
    return narrow_to_float(powl(x, y));
}

/* newlib's return infinity for any infinite `x`. */
double fdim(double x, double y)
{
    return narrow_to_double(fdiml(x, y));
}

float fdimf(float x, float y)
{
    return narrow_to_float(fdiml(x, y));
}

/* newlib's float versions of these four lose digits at large or small arguments. */
float sinf(float x)
{
    return (float)sin((double)x);
}

float cosf(float x)
{
    return (float)cos((double)x);
}

float tanf(float x)
{
    return (float)tan((double)x);
}

float lgammaf(float x)
{
    return narrow_to_float(lgamma((double)x));
}

/* newlib's squares its arguments unscaled. */
long double hypotl(long double x, long double y)
{
    if (isinf(x) || isinf(y))
        return HUGE_VALL;
    int exponent;
    frexpl(fmaxl(fabsl(x), fabsl(y)), &exponent);
    long double scaled_x = creek_x87_scale(x, -exponent), scaled_y = creek_x87_scale(y, -exponent);
    return scalbnl(sqrtl(scaled_x * scaled_x + scaled_y * scaled_y), exponent);
}

/* Stirling's series (Abramowitz and Stegun, 6.1.40), after the recurrence has raised `x`. */
static long double compute_positive_gamma(long double x)
{
    enum { SERIES_MINIMUM = 16, OVERFLOWING_ARGUMENT = 1000 };
    static const long double coefficients[] = {1.0L / 156,   -691.0L / 360360, 1.0L / 1188,
                                               -1.0L / 1680, 1.0L / 1260,      -1.0L / 360,
                                               1.0L / 12};
    long double argument = fminl(x, OVERFLOWING_ARGUMENT), divisor = 1, series = 0;
    while (argument < SERIES_MINIMUM)
        divisor *= argument++;
    for (size_t i = 0; i < sizeof coefficients / sizeof *coefficients; i++)
        series = series / (argument * argument) + coefficients[i];
    return sqrtl(2 * CREEK_PI / argument) * powl(argument, argument) * expl(-argument) *
           expl(series / argument) / divisor;
}

/* Accurate enough for double. newlib computes exp(lgamma((double)x)), which loses up to ten bits.
 */
static long double compute_gamma(long double x)
{
    if (isnan(x) || x == HUGE_VALL)
        return x;
    if (x == 0)
        return creek_set_math_errno(1 / x, x, 0);
    if (x > 0)
        return compute_positive_gamma(x);
    long double integer = roundl(x);
    if (integer == x) {
        errno = EDOM;
        return NAN;
    }
    long double sine = sinl(CREEK_PI * (x - integer)) * (fmodl(integer, 2) == 0 ? 1 : -1);
    return -CREEK_PI / (x * sine * compute_positive_gamma(-x));
}

double tgamma(double x)
{
    return narrow_to_double(compute_gamma(x));
}

float tgammaf(float x)
{
    return narrow_to_float(compute_gamma(x));
}
