/* IEEE 754-2019 minimum and maximum: a NaN wins, and -0 is below +0. The result is the same bits
 * in any order of the operands, since every NaN result is the default quiet NaN. */
#ifndef CREEKBED_MINMAX_H
#define CREEKBED_MINMAX_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One x87 comparison tells all four outcomes apart, but gcc makes a slow one for each test. */
enum { CREEK_X87_LESS = 0x100, CREEK_X87_UNORDERED = 0x400, CREEK_X87_TIED_OR_UNORDERED = 0x4000 };

#define CREEK_CHOOSE(name, type, if_a_is_less, otherwise)                                          \
    static __inline__ type name(type a, type b)                                                    \
    {                                                                                              \
        unsigned status;                                                                           \
        __asm__("fucom %2\n\tfnstsw %w0" : "=a"(status) : "t"(a), "u"(b));                         \
        if (__builtin_expect(status & CREEK_X87_TIED_OR_UNORDERED, 0)) {                           \
            if (status & CREEK_X87_UNORDERED)                                                      \
                return (type)__builtin_nan("");                                                    \
            return __builtin_signbit(a) ? (if_a_is_less) : (otherwise);                            \
        }                                                                                          \
        return status & CREEK_X87_LESS ? (if_a_is_less) : (otherwise);                             \
    }

/* Each takes two numbers, a and b. */
CREEK_CHOOSE(creek_minimum, double, a, b)
CREEK_CHOOSE(creek_maximum, double, b, a)
CREEK_CHOOSE(creek_minimumf, float, a, b)
CREEK_CHOOSE(creek_maximumf, float, b, a)

#undef CREEK_CHOOSE

/* Of a whole array. An empty one has the minimum +infinity and the maximum -infinity. */
double creek_array_minimum(const double *values, size_t count);
double creek_array_maximum(const double *values, size_t count);
float creek_array_minimumf(const float *values, size_t count);
float creek_array_maximumf(const float *values, size_t count);

/* inout[i] = minimum(in[i], inout[i]), as the reductions do it. */
void creek_pairwise_minimum(const double *in, double *inout, size_t count);
void creek_pairwise_maximum(const double *in, double *inout, size_t count);
void creek_pairwise_minimumf(const float *in, float *inout, size_t count);
void creek_pairwise_maximumf(const float *in, float *inout, size_t count);

#ifdef __cplusplus
}
#endif

#endif
