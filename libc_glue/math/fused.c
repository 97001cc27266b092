/* fma and fmaf with a single rounding; newlib's round the product first. The method is Boldo and
 * Melquiond's ("Emulation of FMA and correctly rounded sums", 2008): a sum that is rounded to odd
 * in extended precision can be rounded again without error. */
#include "libc_glue/math/extended.h"

struct exact_sum {
    long double high, low;
};

/* Knuth's TwoSum. */
static struct exact_sum add_exactly(long double a, long double b)
{
    long double sum = a + b, b_part = sum - a;
    return (struct exact_sum){sum, (a - (sum - b_part)) + (b - b_part)};
}

static long double add_rounding_to_odd(long double a, long double b)
{
    struct exact_sum sum = add_exactly(a, b);
    int exponent;
    if (sum.low == 0 || creek_get_significand(sum.high, &exponent) % 2 != 0)
        return sum.high;
    return nextafterl(sum.high, copysignl(HUGE_VALL, sum.low));
}

/* The arguments are doubles, so nothing overflows or underflows. Not inlined, so that the compiler
 * cannot move its arithmetic across a change of the control word. */
[[gnu::noipa]] static long double multiply_and_add(long double x, long double y, long double z)
{
    long double x_high = creek_truncate_to_32_bits(x), x_low = x - x_high;
    long double y_high = creek_truncate_to_32_bits(y), y_low = y - y_high;
    long double product = x * y;
    long double error = x_high * y_high - product + x_high * y_low + x_low * y_high + x_low * y_low;
    struct exact_sum sum = add_exactly(product, z);
    return add_rounding_to_odd(sum.high, add_rounding_to_odd(sum.low, error));
}

static long double compute_fma(long double x, long double y, long double z)
{
    if (!isfinite(x * y + z))
        return x * y + z;
    uint16_t control_word = creek_x87_select_extended_precision();
    volatile long double result = multiply_and_add(x, y, z);
    creek_x87_write_control_word(control_word);
    return result != 0 ? result : x * y + z; /* the sign of zero follows the rounding direction */
}

double fma(double x, double y, double z)
{
    return (double)compute_fma(x, y, z);
}

float fmaf(float x, float y, float z)
{
    return (float)compute_fma(x, y, z);
}
