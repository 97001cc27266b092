/* The long double functions, which newlib has only where long double is double. */
#ifndef LIBC_GLUE_MATH_EXTENDED_H
#define LIBC_GLUE_MATH_EXTENDED_H

#include "arch/p54c/x87.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdint.h>

#define CREEK_PI   3.141592653589793238462643383279502884L
#define CREEK_LN_2 0.693147180559945309417232121458176568L

/* Sets errno for `result`, a function of `x` and `y`, as the double functions do, and returns it.
 */
static inline long double creek_set_math_errno(long double result, long double x, long double y)
{
    if (isnan(result) && !isunordered(x, y))
        errno = EDOM;
    else if (isinf(result) && isfinite(x) && isfinite(y))
        errno = ERANGE;
    return result;
}

/* Returns the integer whose product with 2^`exponent` is |x|, whatever the precision control. */
static inline uint64_t creek_get_significand(long double x, int *exponent)
{
    union {
        long double value;
        uint64_t significand;
    } bits = {frexpl(x, exponent)};
    *exponent -= LDBL_MANT_DIG;
    return bits.significand;
}

/* x with its significand cut to 32 bits, so that the product of two such numbers is exact. */
static inline long double creek_truncate_to_32_bits(long double x)
{
    union {
        long double value;
        uint32_t low_word;
    } bits = {x};
    bits.low_word = 0;
    return bits.value;
}

#endif
