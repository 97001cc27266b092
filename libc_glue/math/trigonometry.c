/* FSIN and FCOS are not used: their pi has only 66 bits, and QEMU computes them in double. */
#include "libc_glue/math/extended.h"

#define QUARTER_TURN (CREEK_PI / 2)

enum {
    WORD_BITS = 32,
    PRODUCT_WORDS = 7,
    /* With the product's 222 fraction bits, the bits of 2/pi that are left out contribute less than
     * 2^-158 quarter turns. No long double is within 2^-80 of a multiple of a quarter turn. */
    FRACTION_BITS = PRODUCT_WORDS * WORD_BITS - 2,
    TAYLOR_TERMS = 9,
};

static const uint32_t two_over_pi[] = {
#include "libc_glue/math/two_over_pi.inc"
};

struct angle {
    unsigned quarter_turns;
    long double remainder; /* in radians, at most an eighth of a turn */
};

/* Returns floor(2/pi * 2^exponent) modulo 2^32. */
static uint32_t get_two_over_pi_word(int exponent)
{
    static_assert(sizeof two_over_pi * 8 > LDBL_MAX_EXP - LDBL_MANT_DIG + FRACTION_BITS);
    if (exponent <= 0)
        return 0;
    int index = exponent / WORD_BITS;
    uint64_t pair =
        (uint64_t)(index ? two_over_pi[index - 1] : 0) << WORD_BITS | two_over_pi[index];
    return (uint32_t)(pair >> (WORD_BITS - exponent % WORD_BITS));
}

/* Payne and Hanek's reduction ("Radian reduction for trigonometric functions", 1983): multiplies
 * the significand of `x`, which is positive, by the bits of 2/pi that affect the product modulo 4.
 */
static struct angle reduce_positive_angle(long double x)
{
    int exponent;
    uint64_t significand = creek_get_significand(x, &exponent);
    exponent += FRACTION_BITS;
    uint32_t product[PRODUCT_WORDS] = {0}; /* least significant first */
    for (int half = 0; half < 2; half++, significand >>= WORD_BITS) {
        uint64_t carry = 0;
        for (int i = half; i < PRODUCT_WORDS; i++, carry >>= WORD_BITS) {
            uint32_t factor = get_two_over_pi_word(exponent - (i - half) * WORD_BITS);
            carry += (uint64_t)factor * (uint32_t)significand + product[i];
            product[i] = (uint32_t)carry;
        }
    }
    /* Rounds to the nearest quarter turn. The sum starts with the most significant word, so that
     * leading bits cancel exactly. */
    uint32_t top = product[PRODUCT_WORDS - 1];
    long double weight = 0x1p-30L, fraction = ((int32_t)(top << 2) >> 2) * weight;
    for (int i = PRODUCT_WORDS - 2; i >= 0; i--) {
        weight *= 0x1p-32L;
        fraction += product[i] * weight;
    }
    return (struct angle){(top + (1u << 29)) >> 30, fraction * QUARTER_TURN};
}

static struct angle reduce_angle(long double x)
{
    if (isinf(x)) /* NOLINTNEXTLINE(misc-redundant-expression): raises the invalid exception */
        return (struct angle){0, x - x};
    if (!isgreater(fabsl(x), QUARTER_TURN / 2))
        return (struct angle){0, x};
    struct angle angle = reduce_positive_angle(fabsl(x));
    return x < 0 ? (struct angle){-angle.quarter_turns, -angle.remainder} : angle;
}

/* Returns the sine of `angle` plus `extra_quarter_turns`, by the Taylor series of sine or cosine.
 */
static long double evaluate_sine(struct angle angle, unsigned extra_quarter_turns)
{
    /* Element n is 1 / ((n + 1)(n + 2)): the ratio of the terms in x^(n + 2) and x^n. */
#define RATIOS(n) 1.0L / (((n) + 1) * ((n) + 2)), 1.0L / (((n) + 2) * ((n) + 3))
    static const long double ratios[2 * TAYLOR_TERMS] = {RATIOS(0),  RATIOS(2),  RATIOS(4),
                                                         RATIOS(6),  RATIOS(8),  RATIOS(10),
                                                         RATIOS(12), RATIOS(14), RATIOS(16)};
    unsigned quadrant = angle.quarter_turns + extra_quarter_turns;
    bool is_sine = quadrant % 2 == 0;
    long double x = angle.remainder, square = x * x, tail = 0;
    for (int power = 2 * (TAYLOR_TERMS - 1) + is_sine; power >= 0; power -= 2)
        tail = square * ratios[power] * (1 - tail);
    long double value = is_sine ? copysignl(x - x * tail, x) : 1 - tail;
    return quadrant & 2 ? -value : value;
}

long double sinl(long double x)
{
    return creek_set_math_errno(evaluate_sine(reduce_angle(x), 0), x, 0);
}

long double cosl(long double x)
{
    return creek_set_math_errno(evaluate_sine(reduce_angle(x), 1), x, 0);
}

long double tanl(long double x)
{
    struct angle angle = reduce_angle(x);
    return creek_set_math_errno(evaluate_sine(angle, 0) / evaluate_sine(angle, 1), x, 0);
}

long double atan2l(long double y, long double x)
{
    return creek_x87_arctangent(y, x);
}

long double atanl(long double x)
{
    return creek_x87_arctangent(x, 1);
}

/* Returns sqrt(1 - x^2), without cancellation near 1. */
static long double compute_complement(long double x)
{
    return fabsl(sqrtl((1 - x) * (1 + x)));
}

long double asinl(long double x)
{
    return creek_x87_arctangent(x, compute_complement(x));
}

long double acosl(long double x)
{
    return creek_x87_arctangent(compute_complement(x), x);
}
