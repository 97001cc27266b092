/* A kernel's reductions. */
#include "rcce/kernel/kernel.h"

#include "rcce/coll/coll.h"

#include <string.h>

struct reduction {
    struct creek_reduction base;
    const struct creek_kernel_argument *argument;
};

static enum creek_operation get_operation(const struct creek_kernel_argument *argument)
{
    return (enum creek_operation)((unsigned)argument->operation - RCCE_OP_BASE);
}

bool creek_kernel_can_reduce(const struct creek_kernel_argument *argument)
{
    if (argument->combine != NULL)
        return argument->element_bytes - 1 < CREEK_MAX_ELEMENT_BYTES;
    return get_operation(argument) < CREEK_OPERATIONS && argument->type != CREEK_TYPE_OPAQUE &&
           argument->element_bytes <= sizeof(uint64_t);
}

uint64_t creek_kernel_widen_integer(const struct creek_kernel_argument *argument, const void *value)
{
    size_t bytes = argument->element_bytes;
    bool negative = argument->type == CREEK_TYPE_SIGNED && ((const int8_t *)value)[bytes - 1] < 0;
    uint64_t wide = negative ? UINT64_MAX : 0;
    memcpy(&wide, value, bytes);
    return wide;
}

static void combine_integers(const struct creek_kernel_argument *argument, void *into,
                             const void *from)
{
    uint64_t a = creek_kernel_widen_integer(argument, from);
    uint64_t b = creek_kernel_widen_integer(argument, into);
    bool less = argument->type == CREEK_TYPE_SIGNED ? (int64_t)a < (int64_t)b : a < b;
    uint64_t results[] = {[CREEK_SUM] = a + b,
                          [CREEK_MIN] = less ? a : b,
                          [CREEK_MAX] = less ? b : a,
                          [CREEK_PRODUCT] = a * b};
    memcpy(into, &results[get_operation(argument)], argument->element_bytes);
}

static void combine_values(const void *in, void *inout, size_t count,
                           const struct creek_reduction *base)
{
    const struct creek_kernel_argument *argument = ((const struct reduction *)base)->argument;
    if (count == 0)
        return;
    if (argument->combine != NULL)
        argument->combine(inout, in);
    else
        combine_integers(argument, inout, in);
}

/* A minimum or maximum is unchanged if the initial value counts more than once. */
void creek_kernel_set_identity(const struct creek_kernel_argument *argument, void *value)
{
    enum creek_operation operation = get_operation(argument);
    if (argument->combine != NULL || operation == CREEK_MIN || operation == CREEK_MAX)
        return;
    uint64_t integer = operation == CREEK_PRODUCT;
    float floating = operation == CREEK_PRODUCT ? 1.0F : -0.0F;
    if (argument->type != CREEK_TYPE_FLOATING)
        memcpy(value, &integer, argument->element_bytes);
    else if (argument->element_bytes == sizeof(float))
        *(float *)value = floating;
    else
        *(double *)value = floating;
}

void creek_kernel_reduce(const struct creek_group *group,
                         const struct creek_kernel_argument *argument, const void *partial)
{
    struct reduction own = {{combine_values, argument->element_bytes, true}, argument};
    const struct creek_reduction *reduction = &own.base;
    if (argument->combine == NULL && argument->type == CREEK_TYPE_FLOATING)
        reduction =
            &creek_operations[argument->element_bytes == sizeof(float) ? CREEK_FLOAT : CREEK_DOUBLE]
                             [get_operation(argument)];
    creek_reduce(group, partial, argument->data, 1, reduction, CREEK_ALL_RANKS);
}
