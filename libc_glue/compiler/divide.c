/* 64-bit division, from the processor's 64-by-32-bit divide. */
#include "libc_glue/compiler/helpers.h"

#include "arch/p54c/divide.h"

static inline uint32_t get_high_word(uint64_t value)
{
    return (uint32_t)(value >> 32);
}

static inline uint64_t get_magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static inline int64_t apply_sign(uint64_t value, bool negative)
{
    return (int64_t)(negative ? -value : value);
}

static inline uint64_t divide_unsigned(uint64_t dividend, uint64_t divisor)
{
    if (get_high_word(divisor) == 0) {
        uint32_t narrow = (uint32_t)divisor, top = get_high_word(dividend);
        if (top < narrow)
            return creek_divide_narrow(dividend, narrow);
        uint64_t partial_remainder = (uint64_t)(top % narrow) << 32 | (uint32_t)dividend;
        return (uint64_t)(top / narrow) << 32 | creek_divide_narrow(partial_remainder, narrow);
    }
    /* The divisor's leading 32 bits give the quotient or one more (Warren, Hacker's Delight, 9-5).
     */
    int shift = __builtin_clz(get_high_word(divisor));
    uint32_t estimate =
        creek_divide_narrow(dividend >> 1, get_high_word(divisor << shift)) >> (31 - shift);
    if (estimate != 0)
        estimate--;
    return (uint64_t)estimate + (dividend - estimate * divisor >= divisor);
}

static inline int64_t divide_signed(int64_t dividend, int64_t divisor)
{
    return apply_sign(divide_unsigned(get_magnitude(dividend), get_magnitude(divisor)),
                      (dividend < 0) != (divisor < 0));
}

uint64_t __udivdi3(uint64_t dividend, uint64_t divisor)
{
    return divide_unsigned(dividend, divisor);
}

uint64_t __umoddi3(uint64_t dividend, uint64_t divisor)
{
    return dividend - divide_unsigned(dividend, divisor) * divisor;
}

uint64_t __udivmoddi4(uint64_t dividend, uint64_t divisor, uint64_t *remainder)
{
    uint64_t quotient = divide_unsigned(dividend, divisor);
    if (remainder)
        *remainder = dividend - quotient * divisor;
    return quotient;
}

int64_t __divdi3(int64_t dividend, int64_t divisor)
{
    return divide_signed(dividend, divisor);
}

int64_t __moddi3(int64_t dividend, int64_t divisor)
{
    return apply_sign(__umoddi3(get_magnitude(dividend), get_magnitude(divisor)), dividend < 0);
}

int64_t __divmoddi4(int64_t dividend, int64_t divisor, int64_t *remainder)
{
    int64_t quotient = divide_signed(dividend, divisor);
    *remainder = (int64_t)((uint64_t)dividend - (uint64_t)quotient * (uint64_t)divisor);
    return quotient;
}
