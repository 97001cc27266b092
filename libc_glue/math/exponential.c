#include "libc_glue/math/extended.h"

#define LOG10_2 0.301029995663981195213738894724493027L
#define LOG2_E  1.442695040888963407359924681001892137L
/* log2(e) again, as 32 leading bits and the rest. */
#define LOG2_E_HIGH 0x1.71547652p0L
#define LOG2_E_LOW  0x1.705fc2eefa1ffb42p-33L

/* 2 to this power, or its negative, is far out of range. */
#define SATURATING_EXPONENT 32768
/* Up to here, an integer power is more accurate by multiplication than by logarithm. */
#define MULTIPLIED_POWER_LIMIT 32

/* 2^(exact + correction), where the sum would lose the bits that the result needs. */
static long double compute_exp2_of_sum(long double exact, long double correction)
{
    long double integer = creek_x87_round(exact + correction);
    if (!isless(fabsl(integer), SATURATING_EXPONENT))
        return creek_x87_scale(1, integer);
    return creek_x87_scale(creek_x87_exp2_minus_1(exact - integer + correction) + 1, integer);
}

long double exp2l(long double x)
{
    return creek_set_math_errno(compute_exp2_of_sum(x, 0), x, 0);
}

long double expl(long double x)
{
    if (!isless(fabsl(x), SATURATING_EXPONENT))
        return exp2l(x);
    long double high = creek_truncate_to_32_bits(x);
    long double correction = (x - high) * LOG2_E_HIGH + x * LOG2_E_LOW;
    return creek_set_math_errno(compute_exp2_of_sum(high * LOG2_E_HIGH, correction), x, 0);
}

long double expm1l(long double x)
{
    return isless(fabsl(x), 0.69L) ? creek_x87_exp2_minus_1(x * LOG2_E) : expl(x) - 1;
}

long double log2l(long double x)
{
    return creek_set_math_errno(creek_x87_log2(x, 1), x, 0);
}

long double logl(long double x)
{
    return creek_set_math_errno(creek_x87_log2(x, CREEK_LN_2), x, 0);
}

long double log10l(long double x)
{
    return creek_set_math_errno(creek_x87_log2(x, LOG10_2), x, 0);
}

long double log1pl(long double x)
{
    return isless(fabsl(x), 0.29L) ? creek_x87_log2_of_1_plus(x, CREEK_LN_2) : logl(1 + x);
}

static bool is_integer(long double x)
{
    return creek_x87_round(x) == x;
}

static long double raise_positive_base(long double base, long double y)
{
    if (base == 1)
        return 1;
    if (base == 0 || !isfinite(base) || !isfinite(y))
        return creek_x87_scale(1, creek_x87_log2(base, 1) * y);
    if (is_integer(y) && fabsl(y) <= MULTIPLIED_POWER_LIMIT) {
        long double product = __builtin_powil(base, (int)y);
        if (isnormal(product))
            return product;
    }
    /* base = 2^exponent * near_one, and exponent * y can be computed exactly. */
    long double exponent = creek_x87_round(creek_x87_log2(base, 1));
    long double near_one = creek_x87_scale(base, -exponent), high = creek_truncate_to_32_bits(y);
    if (exponent != 0 && fabsl(y) > 2 * SATURATING_EXPONENT)
        return compute_exp2_of_sum(exponent * y, 0);
    return compute_exp2_of_sum(exponent * high,
                               exponent * (y - high) + creek_x87_log2(near_one, y));
}

long double powl(long double x, long double y)
{
    if (y == 0)
        return 1;
    if (isless(x, 0) && isfinite(x) && !is_integer(y))
        return creek_set_math_errno(NAN, x, y);
    long double magnitude = raise_positive_base(fabsl(x), y);
    bool odd = is_integer(y) && !is_integer(y / 2);
    return creek_set_math_errno(signbit(x) && odd ? -magnitude : magnitude, x, y);
}

long double cbrtl(long double x)
{
    if (x == 0 || !isfinite(x))
        return x;
    long double estimate = copysignl(raise_positive_base(fabsl(x), 1.0L / 3), x);
    return estimate - (estimate - x / (estimate * estimate)) / 3;
}
