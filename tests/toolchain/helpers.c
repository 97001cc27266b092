/* The routines that gcc calls by itself. Operands are volatile so that it cannot fold them. */
#include "tests/check.h"

#include <complex.h>
#include <math.h>

#define CASES 2000

static uint32_t seed = 1;

/* Of any length, and often with a run of ones or zeros, where an estimated quotient is off. */
static uint64_t generate_bits(void)
{
    uint64_t bits = (uint64_t)check_random(&seed) << 32;
    bits |= check_random(&seed);
    uint64_t run = UINT64_MAX >> check_random(&seed) % 64;
    const uint64_t patterns[] = {bits, bits | run, bits & ~run, ~run};
    bits = patterns[check_random(&seed) % COUNT_OF(patterns)];
    return bits >> check_random(&seed) % 64;
}

static uint64_t divide_bit_by_bit(uint64_t dividend, uint64_t divisor)
{
    uint64_t quotient = 0;
    for (int bit = 63; bit >= 0; bit--) {
        if (dividend >> bit >= divisor) {
            dividend -= divisor << bit;
            quotient |= 1ULL << bit;
        }
    }
    return quotient;
}

static void check_unsigned_division(uint64_t dividend, uint64_t divisor)
{
    volatile uint64_t opaque_divisor = divisor;
    uint64_t quotient = divide_bit_by_bit(dividend, divisor),
             expected_remainder = dividend - quotient * divisor;
    CHECK(dividend / opaque_divisor == quotient);
    CHECK(dividend % opaque_divisor == expected_remainder);
    CHECK(((dividend / divisor) ^ (dividend % divisor)) == (quotient ^ expected_remainder));
}

static void check_signed_division(int64_t dividend, int64_t divisor)
{
    volatile int64_t opaque_divisor = divisor;
    int64_t quotient =
        (int64_t)divide_bit_by_bit((uint64_t)llabs(dividend), (uint64_t)llabs(divisor));
    if ((dividend < 0) != (divisor < 0))
        quotient = -quotient;
    int64_t expected_remainder = dividend - quotient * divisor;
    CHECK_EQUAL(dividend / opaque_divisor, quotient);
    CHECK_EQUAL(dividend % opaque_divisor, expected_remainder);
    CHECK_EQUAL((dividend / divisor) ^ (dividend % divisor), quotient ^ expected_remainder);
}

static void check_bit_counts(uint64_t bits)
{
    int ones = 0, lowest = -1, highest = -1;
    for (int bit = 0; bit < 64; bit++) {
        if (bits >> bit & 1) {
            lowest = ones++ ? lowest : bit;
            highest = bit;
        }
    }
    CHECK_EQUAL(__builtin_popcountll(bits), ones);
    CHECK_EQUAL(__builtin_popcount((uint32_t)bits) + __builtin_popcount((uint32_t)(bits >> 32)),
                ones);
    CHECK_EQUAL(__builtin_parityll(bits), ones % 2);
    CHECK_EQUAL(__builtin_ffsll((int64_t)bits), lowest + 1);
    CHECK(bits == 0 || (__builtin_ctzll(bits) == lowest && __builtin_clzll(bits) == 63 - highest));
    CHECK(highest == 63 || __builtin_clrsbll(~(int64_t)bits) == 62 - highest);
}

static void check_complex(void)
{
    volatile float complex narrow = 3 + 4 * I;
    volatile double complex z = 3 + 4 * I, w = 1 - 2 * I, zero = 0, huge = 1e300 + 1e300 * I;
    volatile double complex infinite = __builtin_complex((double)INFINITY, (double)NAN);
    volatile long double complex wide = 1e4000L * I;
    CHECK(z * w == 11 - 2 * I && z / w == -1 + 2 * I && w / z == -0.2 - 0.4 * I);
    CHECK(narrow * narrow == -7 + 24 * I && narrow / narrow == 1);
    CHECK(huge / huge == 1 && wide / wide == 1);
    CHECK(isinf(creal(infinite * z)) && isinf(creal(infinite / z)) && isinf(creal(z / zero)));
    CHECK(z / infinite == 0 && isnan(creal(zero / zero)) && isnan(creal(infinite * zero)));
}

static void check_conversions_and_powers(void)
{
    volatile uint64_t large = 0xFFFFFFFFFFFFF800;
    volatile double converted = (double)large;
    CHECK(converted == 0x1.fffffffffffffp63 && (uint64_t)converted == large);
    volatile int exponent = -3;
    CHECK(__builtin_powi(2, exponent) == 0.125 && __builtin_powif(-3, -exponent) == -27);
}

int main(void)
{
    for (int i = 0; i < CASES; i++) {
        uint64_t dividend = generate_bits(), divisor = generate_bits();
        check_bit_counts(dividend);
        if (divisor < 2)
            continue;
        check_unsigned_division(dividend, divisor);
        check_signed_division((int64_t)(dividend / 2) * (i & 1 ? -1 : 1),
                              (int64_t)(divisor / 2) * (i & 2 ? -1 : 1));
    }
    volatile int64_t lowest = INT64_MIN, one = 1;
    CHECK(lowest / one == INT64_MIN && lowest % (2 + one) == -2);
    check_complex();
    check_conversions_and_powers();
    return 0;
}
