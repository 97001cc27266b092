#include "rcce/coll/reduction.h"

#include <creekbed/minmax.h>
#include <stdint.h>

#define COMBINER(name, statement)                                                                  \
    static void name(const void *in, void *inout, size_t count, const struct creek_reduction *)    \
    {                                                                                              \
        statement;                                                                                 \
    }

/* An x87 result takes three cycles, and a fourth before it can be stored. A vector pipelines four.
 */
#define ARITHMETIC(name, type, operator)                                                           \
    COMBINER(name, {                                                                               \
        typedef type vector __attribute__((vector_size(4 * sizeof(type)), aligned(4)));            \
        const typeof(type) *from = in;                                                             \
        typeof(type) *to = inout;                                                                  \
        for (; count >= 4; count -= 4, from += 4, to += 4)                                         \
            *(vector *)to = *(const vector *)from operator(*(vector *)to);                         \
        for (; count != 0; count--, from++, to++)                                                  \
            *to = *from operator(*to);                                                             \
    })

ARITHMETIC(sum_int, uint32_t, +)
CREEK_ELEMENTWISE(min_int, int32_t, a < b ? a : b)
CREEK_ELEMENTWISE(max_int, int32_t, a > b ? a : b)
ARITHMETIC(product_int, uint32_t, *)
ARITHMETIC(sum_float, float, +)
COMBINER(min_float, creek_pairwise_minimumf(in, inout, count))
COMBINER(max_float, creek_pairwise_maximumf(in, inout, count))
ARITHMETIC(product_float, float, *)
ARITHMETIC(sum_double, double, +)
COMBINER(min_double, creek_pairwise_minimum(in, inout, count))
COMBINER(max_double, creek_pairwise_maximum(in, inout, count))
ARITHMETIC(product_double, double, *)

const struct creek_reduction creek_operations[CREEK_NUMBERS][CREEK_OPERATIONS] = {
    {{sum_int, 4, true}, {min_int, 4, true}, {max_int, 4, true}, {product_int, 4, true}},
    {{sum_float, 4, true}, {min_float, 4, true}, {max_float, 4, true}, {product_float, 4, true}},
    {{sum_double, 8, true},
     {min_double, 8, true},
     {max_double, 8, true},
     {product_double, 8, true}},
};
