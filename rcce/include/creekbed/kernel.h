/* Data-parallel kernels: a loop spread over the cores, with no messages to write.
 *
 *     static void invert(size_t gid, const int *in, int *out) { out[gid] = ~in[gid]; }
 *
 *     struct creek_kernel kernel = {.function = CREEK_KERNEL(invert),
 *                                   .arguments = {CREEK_IN(in), CREEK_OUT(out)}};
 *     creek_kernel_run(&kernel, n, &RCCE_COMM_WORLD);
 *
 * An error in a declaration ends the run with a message. See docs/kernels.md. */
#ifndef CREEKBED_KERNEL_H
#define CREEKBED_KERNEL_H

#include <RCCE.h>
#include <stddef.h>

enum creek_kernel_role {
    CREEK_ROLE_NONE,
    CREEK_ROLE_IN,
    CREEK_ROLE_OUT,
    CREEK_ROLE_INOUT,
    CREEK_ROLE_WHOLE,
    CREEK_ROLE_REDUCTION
};

enum creek_kernel_type {
    CREEK_TYPE_OPAQUE,
    CREEK_TYPE_SIGNED,
    CREEK_TYPE_UNSIGNED,
    CREEK_TYPE_FLOATING
};

#ifdef __cplusplus
extern "C++" {
#include <type_traits>
template <typename T> constexpr creek_kernel_type creek_kernel_type_of(const T *)
{
    return std::is_floating_point<T>::value ? CREEK_TYPE_FLOATING
           : std::is_signed<T>::value       ? CREEK_TYPE_SIGNED
           : std::is_unsigned<T>::value     ? CREEK_TYPE_UNSIGNED
                                            : CREEK_TYPE_OPAQUE;
}
}
#define CREEK_TYPE_OF(pointer) creek_kernel_type_of(pointer)
extern "C" {
#else
/* clang-format off */
#define CREEK_TYPE_OF(pointer) __extension__ _Generic(*(pointer),                                  \
    char: CREEK_TYPE_SIGNED, signed char: CREEK_TYPE_SIGNED, unsigned char: CREEK_TYPE_UNSIGNED,   \
    short: CREEK_TYPE_SIGNED, unsigned short: CREEK_TYPE_UNSIGNED,                                 \
    int: CREEK_TYPE_SIGNED, unsigned: CREEK_TYPE_UNSIGNED,                                         \
    long: CREEK_TYPE_SIGNED, unsigned long: CREEK_TYPE_UNSIGNED,                                   \
    long long: CREEK_TYPE_SIGNED, unsigned long long: CREEK_TYPE_UNSIGNED,                         \
    float: CREEK_TYPE_FLOATING, double: CREEK_TYPE_FLOATING, long double: CREEK_TYPE_FLOATING,     \
    default: CREEK_TYPE_OPAQUE)
/* clang-format on */
#endif

/* Reduces `from` into `into`. It must be associative and commutative. */
typedef void creek_kernel_combiner(void *into, const void *from);

/* Made by the macros below. */
struct creek_kernel_argument {
    enum creek_kernel_role role;
    const char *name;
    void *data;
    size_t element_bytes;
    size_t elements; /* of each item, or of the whole */
    enum creek_kernel_type type;
    int operation;
    creek_kernel_combiner *combine;
};

/* clang-format off */
#define CREEK_ARGUMENT(role, name, pointer, elements, operation, combine)                          \
    {role, name, (void *)(pointer), sizeof *(pointer), (size_t)(elements), CREEK_TYPE_OF(pointer), \
     operation, combine}
/* clang-format on */

/* Item `gid` may use array[gid] only. An output starts as zero. */
#define CREEK_IN(array)    CREEK_ARGUMENT(CREEK_ROLE_IN, #array, array, 1, 0, NULL)
#define CREEK_OUT(array)   CREEK_ARGUMENT(CREEK_ROLE_OUT, #array, array, 1, 0, NULL)
#define CREEK_INOUT(array) CREEK_ARGUMENT(CREEK_ROLE_INOUT, #array, array, 1, 0, NULL)

/* The row forms have `width` elements for each item, from array[gid * width] on. */
#define CREEK_IN_ROWS(array, width)  CREEK_ARGUMENT(CREEK_ROLE_IN, #array, array, width, 0, NULL)
#define CREEK_OUT_ROWS(array, width) CREEK_ARGUMENT(CREEK_ROLE_OUT, #array, array, width, 0, NULL)
#define CREEK_INOUT_ROWS(array, width)                                                             \
    CREEK_ARGUMENT(CREEK_ROLE_INOUT, #array, array, width, 0, NULL)

/* Every item may read all of these. */
#define CREEK_WHOLE(array, count) CREEK_ARGUMENT(CREEK_ROLE_WHOLE, #array, array, count, 0, NULL)
#define CREEK_SCALAR(variable) CREEK_ARGUMENT(CREEK_ROLE_WHOLE, #variable, &(variable), 1, 0, NULL)

/* Items reduce their values into it. The root's initial value counts once, and every member gets
 * the result. `operation` is RCCE_SUM, RCCE_MIN, RCCE_MAX or RCCE_PROD. */
#define CREEK_REDUCTION(variable, operation)                                                       \
    CREEK_ARGUMENT(CREEK_ROLE_REDUCTION, #variable, &(variable), 1, operation, NULL)

/* For any type of up to 256 bytes. The root's initial value must be the identity of `combine`. */
#define CREEK_REDUCTION_BY(variable, combine)                                                      \
    CREEK_ARGUMENT(CREEK_ROLE_REDUCTION, #variable, &(variable), 1, 0, combine)

/* `function` takes a size_t, the item's index, and then a pointer for each argument. */
#define CREEK_KERNEL(function) ((void (*)(void))(function))

#define CREEK_KERNEL_MAX_ARGUMENTS 8

enum creek_kernel_schedule {
    CREEK_STATIC, /* equal blocks */
    CREEK_DYNAMIC /* a core takes the next chunk whenever it is free */
};

struct creek_kernel {
    void (*function)(void);
    struct creek_kernel_argument arguments[CREEK_KERNEL_MAX_ARGUMENTS];
    enum creek_kernel_schedule schedule;
    size_t chunk; /* items that a dynamic schedule assigns at a time; 0 lets it choose */
    int root;     /* the rank that holds the arrays */
};

/* Every member of `comm` calls this with the same declaration; NULL means all cores. The number of
 * items, the lengths and the data are the root's, so the others' arrays may be null pointers. */
void creek_kernel_run(const struct creek_kernel *kernel, size_t items, const RCCE_COMM *comm);

/* Runs `kernel` as creek_kernel_run does, and compares the outputs with those of a sequential run:
 * floating-point values within `ulps` units in the last place, and all else bit for bit. Every
 * member gets 0 if they agree. If not, the root prints the first difference on stderr, and every
 * member gets 1. */
int creek_kernel_check(const struct creek_kernel *kernel, size_t items, const RCCE_COMM *comm,
                       unsigned long ulps);

#ifdef __cplusplus
}
#endif

#endif
