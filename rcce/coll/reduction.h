/* Reduction operations. The table holds those that RCCE and MPI share. */
#ifndef RCCE_COLL_REDUCTION_H
#define RCCE_COLL_REDUCTION_H

#include <stddef.h>

#define CREEK_MAX_ELEMENT_BYTES 256u

struct creek_reduction {
    /* inout[i] = in[i] op inout[i], where `in` stands for the lower ranks. */
    void (*combine)(const void *in, void *inout, size_t count,
                    const struct creek_reduction *reduction);
    size_t element_bytes;
    bool commutative;
};

/* Defines a `combine` function, which sets each element of `inout` to `expression`. In that, `a` is
 * the element of `in`, and `b` the old value. */
#define CREEK_ELEMENTWISE(name, type, expression)                                                  \
    static void name(const void *in, void *inout, size_t count, const struct creek_reduction *)    \
    {                                                                                              \
        const typeof(type) *from = in;                                                             \
        for (typeof(type) *to = inout, *end = to + count; to != end; to++, from++) {               \
            typeof(type) a = *from;                                                                \
            typeof(type) b = *to;                                                                  \
            *to = (expression);                                                                    \
        }                                                                                          \
    }

/* Both in RCCE's order. */
enum creek_operation { CREEK_SUM, CREEK_MIN, CREEK_MAX, CREEK_PRODUCT, CREEK_OPERATIONS };
enum creek_number { CREEK_INT32, CREEK_FLOAT, CREEK_DOUBLE, CREEK_NUMBERS };

/* Integers wrap. Floating MIN and MAX are those of <creekbed/minmax.h>. */
extern const struct creek_reduction creek_operations[CREEK_NUMBERS][CREEK_OPERATIONS];

#endif
