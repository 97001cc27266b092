/* Signed arithmetic under -ftrapv. */
#include <stdint.h>
#include <stdlib.h>

#define TRAPPING(type, name, operation, left, right, ...)                                          \
    type name(__VA_ARGS__);                                                                        \
    type name(__VA_ARGS__)                                                                         \
    {                                                                                              \
        type result;                                                                               \
        if (operation(left, right, &result))                                                       \
            abort();                                                                               \
        return result;                                                                             \
    }

TRAPPING(int32_t, __addvsi3, __builtin_add_overflow, a, b, int32_t a, int32_t b)
TRAPPING(int64_t, __addvdi3, __builtin_add_overflow, a, b, int64_t a, int64_t b)
TRAPPING(int32_t, __subvsi3, __builtin_sub_overflow, a, b, int32_t a, int32_t b)
TRAPPING(int64_t, __subvdi3, __builtin_sub_overflow, a, b, int64_t a, int64_t b)
TRAPPING(int32_t, __mulvsi3, __builtin_mul_overflow, a, b, int32_t a, int32_t b)
TRAPPING(int64_t, __mulvdi3, __builtin_mul_overflow, a, b, int64_t a, int64_t b)
TRAPPING(int32_t, __negvsi2, __builtin_sub_overflow, 0, a, int32_t a)
TRAPPING(int64_t, __negvdi2, __builtin_sub_overflow, 0, a, int64_t a)
TRAPPING(int32_t, __absvsi2, __builtin_mul_overflow, a, a < 0 ? -1 : 1, int32_t a)
TRAPPING(int64_t, __absvdi2, __builtin_mul_overflow, a, a < 0 ? -1 : 1, int64_t a)
