#include "libc_glue/compiler/helpers.h"

int __popcountsi2(uint32_t value)
{
    value -= value >> 1 & 0x55555555;
    value = (value & 0x33333333) + (value >> 2 & 0x33333333);
    value = (value + (value >> 4)) & 0x0F0F0F0F;
    /* Shifts, because a multiplication takes 10 cycles. */
    value += value >> 8;
    value += value >> 16;
    return (int)(value & 0x3F);
}

int __popcountdi2(uint64_t value)
{
    return __popcountsi2((uint32_t)value) + __popcountsi2((uint32_t)(value >> 32));
}

int __paritysi2(uint32_t value)
{
    return __popcountsi2(value) & 1;
}

int __paritydi2(uint64_t value)
{
    return __paritysi2((uint32_t)(value ^ value >> 32));
}

int __clzdi2(uint64_t value)
{
    uint32_t high = (uint32_t)(value >> 32);
    return high ? __builtin_clz(high) : 32 + __builtin_clz((uint32_t)value);
}

int __ctzdi2(uint64_t value)
{
    uint32_t low = (uint32_t)value;
    return low ? __builtin_ctz(low) : 32 + __builtin_ctz((uint32_t)(value >> 32));
}

int __ffsdi2(uint64_t value)
{
    return value ? __ctzdi2(value) + 1 : 0;
}

int __clrsbdi2(int64_t value)
{
    uint64_t bits = (uint64_t)(value < 0 ? ~value : value);
    return bits ? __clzdi2(bits) - 1 : 63;
}

int __clrsbsi2(int32_t value)
{
    return __clrsbdi2(value) - 32;
}
