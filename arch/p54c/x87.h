/* The floating-point unit's own functions, in extended precision. Domains and results are those of
 * the Intel Architecture Software Developer's Manual, volume 2. */
#ifndef ARCH_P54C_X87_H
#define ARCH_P54C_X87_H

#include <stdint.h>

/* Round to nearest, 64-bit significands, all exceptions masked: the state after FNINIT. */
#define CREEK_X87_DEFAULT_CONTROL_WORD 0x37F

static inline void creek_x87_write_control_word(uint16_t control_word)
{
    __asm__ volatile("fldcw %0" ::"m"(control_word) : "memory");
}

/* Loads the default control word. Returns the previous one, which the caller restores. */
static inline uint16_t creek_x87_select_extended_precision(void)
{
    static const uint16_t extended = CREEK_X87_DEFAULT_CONTROL_WORD;
    uint16_t previous;
    __asm__ volatile("fnstcw %0; fldcw %1" : "=m"(previous) : "m"(extended) : "memory");
    return previous;
}

struct creek_x87_state {
    uint8_t bytes[108];
};

/* Also initialises the x87. */
static inline void creek_x87_save_state(struct creek_x87_state *state)
{
    __asm__ volatile("fnsave %0" : "=m"(*state));
}

static inline void creek_x87_restore_state(const struct creek_x87_state *state)
{
    __asm__ volatile("frstor %0" ::"m"(*state));
}

static inline long double creek_x87_square_root(long double x)
{
    __asm__("fsqrt" : "+t"(x));
    return x;
}

/* In the current rounding direction. */
static inline long double creek_x87_round(long double x)
{
    __asm__ volatile("frndint" : "+t"(x));
    return x;
}

/* x * 2^trunc(exponent) */
static inline long double creek_x87_scale(long double x, long double exponent)
{
    __asm__("fscale" : "+t"(x) : "u"(exponent));
    return x;
}

struct creek_x87_parts {
    long double significand; /* 1 up to 2, with x's sign */
    long double exponent;
};

static inline struct creek_x87_parts creek_x87_split(long double x)
{
    long double exponent;
    __asm__("fxtract" : "+t"(x), "=u"(exponent));
    return (struct creek_x87_parts){x, exponent};
}

/* Each step reduces the exponent by 63 at most, and sets a status bit if more are needed. */
#define CREEK_X87_UNTIL_COMPLETE "fnstsw %1; testw $0x400, %1; jnz 1b"

static inline long double creek_x87_truncated_remainder(long double x, long double y)
{
    uint16_t status;
    __asm__("1: fprem; " CREEK_X87_UNTIL_COMPLETE : "+t"(x), "=a"(status) : "u"(y) : "cc");
    return x;
}

/* Also gives the low three bits of the quotient's magnitude. */
static inline long double creek_x87_nearest_remainder(long double x, long double y, int *quotient)
{
    uint16_t status;
    __asm__("1: fprem1; " CREEK_X87_UNTIL_COMPLETE : "+t"(x), "=a"(status) : "u"(y) : "cc");
    *quotient = (status >> 6 & 4) | (status >> 13 & 2) | (status >> 9 & 1);
    return x;
}

/* 2^x - 1, for x from -1 to 1. */
static inline long double creek_x87_exp2_minus_1(long double x)
{
    __asm__("f2xm1" : "+t"(x));
    return x;
}

/* factor * log2(x) */
static inline long double creek_x87_log2(long double x, long double factor)
{
    __asm__("fyl2x" : "+t"(x) : "u"(factor) : "st(1)");
    return x;
}

/* factor * log2(1 + x), for |x| below 1 - sqrt(2)/2. */
static inline long double creek_x87_log2_of_1_plus(long double x, long double factor)
{
    __asm__("fyl2xp1" : "+t"(x) : "u"(factor) : "st(1)");
    return x;
}

static inline long double creek_x87_arctangent(long double y, long double x)
{
    __asm__("fpatan" : "+t"(x) : "u"(y) : "st(1)");
    return x;
}

#endif
