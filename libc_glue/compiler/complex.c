/* Complex multiplication and division in the x87's extended precision. As C11 G.5.1 asks, an
 * infinite operand gives an infinite product or quotient, or a zero one, rather than NaN. */
#include "libc_glue/compiler/helpers.h"

#include <math.h>

typedef long double _Complex extended_complex;

struct pair {
    long double real, imaginary;
};

static bool is_infinite(struct pair z)
{
    return isinf(z.real) || isinf(z.imaginary);
}

static bool is_finite(struct pair z)
{
    return isfinite(z.real) && isfinite(z.imaginary);
}

static bool is_undefined(struct pair z)
{
    return isnan(z.real) && isnan(z.imaginary);
}

/* A finite number that has the same argument as `z`. */
static struct pair get_direction(struct pair z)
{
    if (is_infinite(z))
        return (struct pair){__builtin_copysignl(isinf(z.real) ? 1 : 0, z.real),
                             __builtin_copysignl(isinf(z.imaginary) ? 1 : 0, z.imaginary)};
    return (struct pair){isnan(z.real) ? 0 : z.real, isnan(z.imaginary) ? 0 : z.imaginary};
}

static struct pair conjugate(struct pair z)
{
    return (struct pair){z.real, -z.imaginary};
}

static struct pair multiply_pairs(struct pair z, struct pair w)
{
    return (struct pair){z.real * w.real - z.imaginary * w.imaginary,
                         z.real * w.imaginary + z.imaginary * w.real};
}

/* Smith's method, which does not square the divisor and so does not overflow early. */
static struct pair divide_pairs(struct pair z, struct pair w)
{
    if (__builtin_fabsl(w.real) < __builtin_fabsl(w.imaginary)) {
        z = (struct pair){z.imaginary, -z.real};
        w = (struct pair){w.imaginary, -w.real};
    }
    long double ratio = w.imaginary / w.real;
    long double denominator = w.real + w.imaginary * ratio;
    return (struct pair){(z.real + z.imaginary * ratio) / denominator,
                         (z.imaginary - z.real * ratio) / denominator};
}

static extended_complex scale_pair(struct pair z, long double factor)
{
    return __builtin_complex(z.real * factor, z.imaginary * factor);
}

extended_complex __mulxc3(long double a, long double b, long double c, long double d)
{
    struct pair z = {a, b}, w = {c, d}, result = multiply_pairs(z, w);
    if (is_undefined(result) && (is_infinite(z) || is_infinite(w)))
        return scale_pair(multiply_pairs(get_direction(z), get_direction(w)), HUGE_VALL);
    return scale_pair(result, 1);
}

extended_complex __divxc3(long double a, long double b, long double c, long double d)
{
    struct pair z = {a, b}, w = {c, d}, result = divide_pairs(z, w);
    if (!is_undefined(result))
        return scale_pair(result, 1);
    if (c == 0 && d == 0)
        return scale_pair(z, __builtin_copysignl(HUGE_VALL, c));
    if (is_infinite(z) && is_finite(w))
        return scale_pair(multiply_pairs(get_direction(z), conjugate(w)), HUGE_VALL);
    if (is_finite(z) && is_infinite(w))
        return scale_pair(multiply_pairs(z, conjugate(get_direction(w))), 0);
    return scale_pair(result, 1);
}

double _Complex __muldc3(double a, double b, double c, double d)
{
    return (double _Complex)__mulxc3(a, b, c, d);
}

double _Complex __divdc3(double a, double b, double c, double d)
{
    return (double _Complex)__divxc3(a, b, c, d);
}

float _Complex __mulsc3(float a, float b, float c, float d)
{
    return (float _Complex)__mulxc3(a, b, c, d);
}

float _Complex __divsc3(float a, float b, float c, float d)
{
    return (float _Complex)__divxc3(a, b, c, d);
}
