/* The decimal digits of a floating-point number, for printf. With long double enabled, newlib sends
 * every number to _ldtoa_r, and its own is slow and stops at 42 digits. This one is exact: the
 * number is significand * 2^exponent, and a negative power of two is 5^n / 10^n. */
#include "libc_glue/handler_guard.h"
#include "libc_glue/math/extended.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LIMB_DIGITS 9
#define LIMB_BASE   1000000000u
/* The smallest numbers have most digits, and each factor of five adds fewer than 0.7. */
#define MAX_DIGITS ((2 * LDBL_MANT_DIG - LDBL_MIN_EXP) * 7 / 10)

#define MODE_FRACTION_DIGITS 3 /* any other mode counts significant digits */

int _ldcheck(const long double *value);
char *_ldtoa_r(struct _reent *context, long double value, int mode, int precision, int *point,
               int *negative, char **end);

struct decimal {
    int limb_count;
    int fraction_digits;                          /* digits after the point */
    uint32_t limbs[MAX_DIGITS / LIMB_DIGITS + 2]; /* lowest first */
};

static void append_limbs(struct decimal *number, uint64_t carry)
{
    for (; carry != 0; carry /= LIMB_BASE)
        number->limbs[number->limb_count++] = (uint32_t)(carry % LIMB_BASE);
}

static void multiply_by_power(struct decimal *number, uint32_t base, int exponent)
{
    while (exponent > 0) {
        uint32_t factor = 1;
        for (; exponent > 0 && factor < LIMB_BASE / 2; exponent--)
            factor *= base;
        uint64_t carry = 0;
        for (int i = 0; i < number->limb_count; i++) {
            carry += (uint64_t)number->limbs[i] * factor;
            number->limbs[i] = (uint32_t)(carry % LIMB_BASE);
            carry /= LIMB_BASE;
        }
        append_limbs(number, carry);
    }
}

static void convert_to_decimal(struct decimal *number, long double value)
{
    int exponent;
    uint64_t significand = creek_get_significand(value, &exponent);
    int zeros = significand ? __builtin_ctzll(significand) : 0;
    exponent += zeros;
    number->limb_count = 0;
    number->fraction_digits = exponent < 0 ? -exponent : 0;
    append_limbs(number, significand >> zeros);
    multiply_by_power(number, exponent < 0 ? 5 : 2, abs(exponent));
}

/* Returns the first digit that is not zero. */
static char *write_digits(const struct decimal *number, char *text)
{
    char *digit = text + number->limb_count * LIMB_DIGITS;
    *digit = '\0';
    for (int i = 0; i < number->limb_count; i++) {
        uint32_t limb = number->limbs[i];
        for (int j = 0; j < LIMB_DIGITS; j++, limb /= 10)
            *--digit = (char)('0' + limb % 10);
    }
    return text + strspn(text, "0");
}

/* To nearest, ties to even. Returns whether there is a carry out of the first digit. */
static bool round_digits(char *digits, int kept)
{
    const char *dropped = digits + kept;
    bool tie = dropped[0] == '5' && dropped[1 + strspn(dropped + 1, "0")] == '\0';
    bool up = tie ? kept > 0 && dropped[-1] % 2 != 0 : dropped[0] >= '5';
    while (kept > 0 && digits[kept - 1] == (up ? '9' : '0'))
        kept--;
    digits[kept] = '\0';
    if (up && kept > 0)
        digits[kept - 1]++;
    return up && kept == 0;
}

/* The static buffer lets most numbers be printed when the heap is exhausted. */
static char *get_digit_buffer(size_t bytes)
{
    static char small[1024], *large;
    creek_forbid_in_handler("floating-point formatting");
    if (bytes <= sizeof small)
        return small;
    large = reallocf(large, bytes);
    if (!large)
        abort();
    return large;
}

char *_ldtoa_r(struct _reent *, long double value, int mode, int precision, int *point,
               int *negative, char **end)
{
    struct decimal number;
    convert_to_decimal(&number, value);
    /* printf pads the digits with zeros in place. */
    char *digits =
        get_digit_buffer((size_t)number.limb_count * LIMB_DIGITS + (size_t)abs(precision) + 2);
    *negative = signbit(value) != 0;
    *point = 1;
    if (number.limb_count == 0) {
        memcpy(digits, "0", 2);
    } else {
        digits = write_digits(&number, digits);
        int count = (int)strlen(digits);
        *point = count - number.fraction_digits;
        int kept = precision > 0 ? precision : 1;
        if (mode == MODE_FRACTION_DIGITS)
            kept = precision < number.fraction_digits ? *point + precision : count;
        if (kept < 0) {
            digits[0] = '\0';
            *point = -precision;
        } else if (round_digits(digits, kept < count ? kept : count)) {
            memcpy(digits, "1", 2);
            ++*point;
        }
    }
    *end = digits + strlen(digits);
    return digits;
}

int _ldcheck(const long double *value)
{
    if (isnan(*value))
        return 1;
    return isinf(*value) ? 2 : 0;
}
