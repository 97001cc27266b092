/* The 64-by-32-bit divide, which C cannot ask for. */
#ifndef ARCH_P54C_DIVIDE_H
#define ARCH_P54C_DIVIDE_H

#include <stdint.h>

/* Faults unless the quotient fits in 32 bits. */
static inline uint32_t creek_divide_narrow(uint64_t dividend, uint32_t divisor)
{
    uint32_t low = (uint32_t)dividend, high = (uint32_t)(dividend >> 32);
    __asm__("divl %2" : "+a"(low), "+d"(high) : "rm"(divisor) : "cc");
    return low;
}

#endif
