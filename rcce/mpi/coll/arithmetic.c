/* The predefined operations, apart from those that rcce/coll has. Integers wrap. */
#include "rcce/mpi/coll/operation.h"

#define ARITHMETIC(name, type)                                                                     \
    CREEK_ELEMENTWISE(sum_##name, type, (type)(a + b))                                             \
    CREEK_ELEMENTWISE(product_##name, type, (type)(1U * a * b))

#define EXTREMES(name, type)                                                                       \
    CREEK_ELEMENTWISE(min_##name, type, a < b ? a : b)                                             \
    CREEK_ELEMENTWISE(max_##name, type, a > b ? a : b)

/* The standard has no logic on floating types, but MPICH does. */
#define LOGIC(name, type)                                                                          \
    CREEK_ELEMENTWISE(and_##name, type, (type)(a != 0 && b != 0))                                  \
    CREEK_ELEMENTWISE(or_##name, type, (type)(a != 0 || b != 0))                                   \
    CREEK_ELEMENTWISE(xor_##name, type, (type)((a != 0) != (b != 0)))

/* Only the extremes depend on the signedness. */
#define INTEGERS(bits)                                                                             \
    ARITHMETIC(bits, uint##bits##_t)                                                               \
    LOGIC(bits, uint##bits##_t)                                                                    \
    EXTREMES(int##bits, int##bits##_t)                                                             \
    EXTREMES(uint##bits, uint##bits##_t)

/* One function serves every width of element. */
#define BITS(name, operator)                                                                       \
    static void name(const void *in, void *inout, size_t count,                                    \
                     const struct creek_reduction *reduction)                                      \
    {                                                                                              \
        size_t bytes = count * reduction->element_bytes;                                           \
        size_t offset = 0;                                                                         \
        for (; offset < bytes % sizeof(creek_unaligned_word); offset++)                            \
            ((uint8_t *)inout)[offset] operator((const uint8_t *)in)[offset];                      \
        for (; offset < bytes; offset += sizeof(creek_unaligned_word))                             \
            *(creek_unaligned_word *)((char *)inout + offset)                                      \
                operator(*(const creek_unaligned_word *)((const char *)in + offset));              \
    }

/* C's multiplication also checks for NaN, and takes a third longer. */
#define COMPLEX(name, type)                                                                        \
    CREEK_ELEMENTWISE(sum_##name, type, a + b)                                                     \
    CREEK_ELEMENTWISE(product_##name, type,                                                        \
                      __builtin_complex(__real__ a *__real__ b - __imag__ a * __imag__ b,          \
                                        __real__ a * __imag__ b + __imag__ a * __real__ b))

/* Of equal values, the result has the lower index. */
#define LOCATION(name, type, index_type)                                                           \
    struct name {                                                                                  \
        type value;                                                                                \
        index_type index;                                                                          \
    };                                                                                             \
    CREEK_ELEMENTWISE(min_##name, struct name,                                                     \
                      a.value < b.value || (a.value == b.value && a.index < b.index) ? a : b)      \
    CREEK_ELEMENTWISE(max_##name, struct name,                                                     \
                      a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b)

INTEGERS(8)
INTEGERS(16)
INTEGERS(64)
EXTREMES(uint32, uint32_t)
EXTREMES(long_double, long double)
LOGIC(32, uint32_t)
LOGIC(float, float)
LOGIC(double, double)
LOGIC(long_double, long double)
ARITHMETIC(long_double, long double)
COMPLEX(float_complex, float _Complex)
COMPLEX(double_complex, double _Complex)
COMPLEX(long_double_complex, long double _Complex)
BITS(bit_and, &=)
BITS(bit_or, |=)
BITS(bit_xor, ^=)
LOCATION(short_int, short, int)
LOCATION(int_int, int, int)
LOCATION(float_int, float, int)
LOCATION(double_int, double, int)
LOCATION(long_double_int, long double, int)
LOCATION(float_float, float, float)
LOCATION(double_double, double, double)

#define AT(op)        [(op) - MPI_SUM]
#define LOGICAL(name) AT(MPI_LAND) = and_##name, or_##name, xor_##name
#define BITWISE       AT(MPI_BAND) = bit_and, bit_or, bit_xor
#define INTEGER_ROW(name, bits)                                                                    \
    sum_##bits, min_##name, max_##name, product_##bits, LOGICAL(bits), BITWISE
#define COMPLEX_ROW(name)  sum_##name, AT(MPI_PROD) = product_##name
#define LOCATION_ROW(name) AT(MPI_MINLOC) = min_##name, max_##name

static combiner *const combiners[NOT_A_NUMBER][PREDEFINED_OPS] = {
    [NUMBER_INT8] = {INTEGER_ROW(int8, 8)},
    [NUMBER_INT16] = {INTEGER_ROW(int16, 16)},
    [NUMBER_INT32] = {LOGICAL(32), BITWISE},
    [NUMBER_INT64] = {INTEGER_ROW(int64, 64)},
    [NUMBER_UINT8] = {INTEGER_ROW(uint8, 8)},
    [NUMBER_UINT16] = {INTEGER_ROW(uint16, 16)},
    [NUMBER_UINT32] = {AT(MPI_MIN) = min_uint32, max_uint32, LOGICAL(32), BITWISE},
    [NUMBER_UINT64] = {INTEGER_ROW(uint64, 64)},
    [NUMBER_LONG_DOUBLE] = {sum_long_double, min_long_double, max_long_double, product_long_double,
                            LOGICAL(long_double)},
    [NUMBER_FLOAT] = {LOGICAL(float)},
    [NUMBER_DOUBLE] = {LOGICAL(double)},
    [NUMBER_BOOL] = {LOGICAL(8)},
    [NUMBER_BYTE] = {BITWISE},
    [NUMBER_FLOAT_COMPLEX] = {COMPLEX_ROW(float_complex)},
    [NUMBER_DOUBLE_COMPLEX] = {COMPLEX_ROW(double_complex)},
    [NUMBER_LONG_DOUBLE_COMPLEX] = {COMPLEX_ROW(long_double_complex)},
    [NUMBER_SHORT_INT] = {LOCATION_ROW(short_int)},
    [NUMBER_INT_INT] = {LOCATION_ROW(int_int)},
    [NUMBER_FLOAT_INT] = {LOCATION_ROW(float_int)},
    [NUMBER_DOUBLE_INT] = {LOCATION_ROW(double_int)},
    [NUMBER_FLOAT_FLOAT] = {LOCATION_ROW(float_float)},
    [NUMBER_DOUBLE_DOUBLE] = {LOCATION_ROW(double_double)},
    [NUMBER_LONG_DOUBLE_INT] = {LOCATION_ROW(long_double_int)},
};

combiner *creek_mpi_find_combiner(MPI_Op op, enum number number)
{
    if (number == NUMBER_UINT32 && (op == MPI_SUM || op == MPI_PROD))
        number = NUMBER_INT32;
    const struct creek_reduction *shared = find_shared_reduction(op, number);
    if (shared != NULL)
        return shared->combine;
    return number == NOT_A_NUMBER || op >= MPI_REPLACE ? NULL : combiners[number][op - MPI_SUM];
}
