/* Minimum and maximum over arrays. An x87 comparison reaches a branch only through the status word,
 * some ten cycles later. So the integer unit compares the words that hold sign and exponent, and
 * leaves ties, infinities and NaNs to the functions in the header. */
#include <creekbed/minmax.h>
#include <stdint.h>

#define SIGN        0x80000000u
#define SPECIALISED static inline __attribute__((always_inline))

typedef uint32_t word __attribute__((may_alias));

/* Constant in each caller, so that every test on it folds away. */
struct kind {
    size_t words;
    uint32_t infinity; /* its top word */
    bool maximum;
};

#define FLOATS(maximum)  ((struct kind){1, 0x7F800000, maximum})
#define DOUBLES(maximum) ((struct kind){2, 0x7FF00000, maximum})

/* A maximum is a minimum with the signs inverted. */
SPECIALISED uint32_t get_sort_key(const word *number, struct kind kind)
{
    return number[kind.words - 1] ^ (kind.maximum ? SIGN : 0);
}

SPECIALISED bool is_finite(uint32_t top, struct kind kind)
{
    return top << 1 < kind.infinity << 1;
}

SPECIALISED void combine_exactly(const word *in, word *inout, struct kind kind)
{
    if (kind.words == 1) {
        float a = *(const float *)in;
        float *b = (float *)inout;
        *b = kind.maximum ? creek_maximumf(a, *b) : creek_minimumf(a, *b);
    } else {
        double a = *(const double *)in;
        double *b = (double *)inout;
        *b = kind.maximum ? creek_maximum(a, *b) : creek_minimum(a, *b);
    }
}

SPECIALISED void combine_pairwise(const word *in, word *inout, size_t count, struct kind kind)
{
    const word *end = in + count * kind.words;
    for (; in != end; in += kind.words, inout += kind.words) {
        uint32_t a = in[kind.words - 1];
        uint32_t b = inout[kind.words - 1];
        if (__builtin_expect(!is_finite(a, kind) || !is_finite(b, kind) || a == b, 0)) {
            combine_exactly(in, inout, kind);
            continue;
        }
        /* As integers, two negative numbers are in reverse order. */
        bool a_is_less = (int32_t)(a | b) < 0 ? a > b : a < b;
        if (a_is_less != kind.maximum) {
            inout[kind.words - 1] = a;
            if (kind.words == 2)
                inout[0] = in[0];
        }
    }
}

/* Skips the finite numbers above `best`. As unsigned integers they lie below a negative
 * `best`, or between a positive one and infinity. */
SPECIALISED const word *skip_greater(const word *values, const word *end, uint32_t best,
                                     struct kind kind)
{
    uint32_t first = best & SIGN ? 0 : best + 1;
    uint32_t greater_count = best & SIGN ? best : kind.infinity - first;
    for (; values != end; values += kind.words) {
        uint32_t top = get_sort_key(values, kind);
        if (__builtin_expect((int32_t)top >= (int32_t)kind.infinity || top - first >= greater_count,
                             0))
            break;
    }
    return values;
}

SPECIALISED void reduce_array(const word *values, size_t count, word *best, struct kind kind)
{
    const word *end = values + count * kind.words;
    while (values != end) {
        combine_exactly(values, best, kind);
        values += kind.words;
        if (is_finite(best[kind.words - 1], kind))
            values = skip_greater(values, end, get_sort_key(best, kind), kind);
    }
}

#define FUNCTIONS(name, type, kind, neutral)                                                       \
    type creek_array_##name(const type values[], size_t count)                                     \
    {                                                                                              \
        type best = (neutral);                                                                     \
        reduce_array((const word *)values, count, (word *)&best, kind);                            \
        return best;                                                                               \
    }                                                                                              \
    void creek_pairwise_##name(const type in[], type inout[], size_t count)                        \
    {                                                                                              \
        combine_pairwise((const word *)in, (word *)inout, count, kind);                            \
    }

FUNCTIONS(minimum, double, DOUBLES(false), __builtin_inf())
FUNCTIONS(maximum, double, DOUBLES(true), -__builtin_inf())
FUNCTIONS(minimumf, float, FLOATS(false), __builtin_inff())
FUNCTIONS(maximumf, float, FLOATS(true), -__builtin_inff())
