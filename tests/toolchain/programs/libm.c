/* libm against the host's, in each precision. Built for the host, this program writes the long
 * double results for seeded arguments to stdout. Built by rccecc, it reads them from stdin. */
#define _GNU_SOURCE
#include "tests/check.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef long double binary_function(long double, long double);

/* The name, and the error allowed, in units of each precision's epsilon. */
/* clang-format off */
#define UNARY_FUNCTIONS(F)                                                                         \
    F(fabs, 0) F(floor, 0) F(ceil, 0) F(trunc, 0) F(round, 0) F(nearbyint, 0) F(rint, 0)           \
    F(logb, 0) F(sqrt, 0) F(cbrt, 2) F(exp, 2) F(exp2, 2) F(expm1, 3) F(log, 2) F(log2, 2)         \
    F(log10, 2) F(log1p, 3) F(sin, 3) F(cos, 3) F(tan, 4) F(asin, 3) F(acos, 3) F(atan, 2)         \
    F(sinh, 4) F(cosh, 4) F(tanh, 4) F(asinh, 4) F(acosh, 4) F(atanh, 4)
#define BINARY_FUNCTIONS(F)                                                                        \
    F(pow, 2) F(atan2, 2) F(hypot, 2) F(fmod, 0) F(remainder, 0) F(copysign, 0) F(fmax, 0)         \
    F(fmin, 0) F(fdim, 0)
/* These have no long double version here. */
#define SPECIAL_FUNCTIONS(F) F(erf, 2) F(erfc, 4) F(tgamma, 2) F(lgamma, 8)
/* clang-format on */

#define DEFINE_WRAPPER(name, type, ...)                                                            \
    static long double call_##name(long double x, [[maybe_unused]] long double y)                  \
    {                                                                                              \
        return (volatile type){name(__VA_ARGS__)};                                                 \
    }
#define DEFINE_UNARY(name, error)                                                                  \
    DEFINE_WRAPPER(name##f, float, (float)x)                                                       \
    DEFINE_WRAPPER(name, double, (double)x) DEFINE_WRAPPER(name##l, long double, x)
#define DEFINE_BINARY(name, error)                                                                 \
    DEFINE_WRAPPER(name##f, float, (float)x, (float)y)                                             \
    DEFINE_WRAPPER(name, double, (double)x, (double)y) DEFINE_WRAPPER(name##l, long double, x, y)
#define LIST_UNARY(name, error)                                                                    \
    {#name, {call_##name##f, call_##name, call_##name##l}, error, 1, EXTENDED},
#define LIST_BINARY(name, error)                                                                   \
    {#name, {call_##name##f, call_##name, call_##name##l}, error, 2, EXTENDED},

#ifdef __CREEKBED__
#define DEFINE_SPECIAL(name, error)                                                                \
    DEFINE_WRAPPER(name##f, float, (float)x)                                                       \
    DEFINE_WRAPPER(name, double, (double)x)
#define LIST_SPECIAL(name, error) {#name, {call_##name##f, call_##name}, error, 1, DOUBLE},
#else
#define DEFINE_SPECIAL(name, error) DEFINE_WRAPPER(name##l, long double, x)
#define LIST_SPECIAL(name, error)   {#name, {[EXTENDED] = call_##name##l}, error, 1, DOUBLE},
#endif

SPECIAL_FUNCTIONS(DEFINE_SPECIAL)
UNARY_FUNCTIONS(DEFINE_UNARY)
BINARY_FUNCTIONS(DEFINE_BINARY)

enum precision { FLOAT, DOUBLE, EXTENDED, PRECISIONS };

static const struct function {
    const char *name;
    binary_function *call[PRECISIONS];
    int allowed_error, argument_count;
    enum precision maximum_precision;
} functions[] = {UNARY_FUNCTIONS(LIST_UNARY) BINARY_FUNCTIONS(LIST_BINARY)
                     SPECIAL_FUNCTIONS(LIST_SPECIAL)};

static const struct {
    const char *suffix;
    int maximum_exponent;
    long double epsilon, minimum_normal;
} formats[] = {{"f", FLT_MAX_EXP, FLT_EPSILON, FLT_MIN},
               {"", DBL_MAX_EXP, DBL_EPSILON, DBL_MIN},
               {"l", LDBL_MAX_EXP, LDBL_EPSILON, LDBL_MIN}};

static const long double edges[] = {0,
                                    LDBL_TRUE_MIN,
                                    LDBL_MIN,
                                    DBL_TRUE_MIN,
                                    1e-30L,
                                    0.5L,
                                    1 - LDBL_EPSILON / 2,
                                    1,
                                    1.5L,
                                    M_PI_2l,
                                    2,
                                    2.5L,
                                    3,
                                    M_PIl,
                                    710,
                                    11356,
                                    0x1p62L - 0.5L,
                                    0x1p64L - 1,
                                    1e22L,
                                    DBL_MAX,
                                    LDBL_MAX,
                                    NAN,
                                    INFINITY};
enum { EDGE_COUNT = 2 * COUNT_OF(edges), EXTENDED_BYTES = 10 };

static long double round_to_precision(long double value, enum precision precision)
{
    if (precision == FLOAT)
        return (volatile float){(float)value};
    return precision == DOUBLE ? (volatile double){(double)value} : value;
}

/* The edges with either sign, then random numbers: moderate ones, and ones of any magnitude. */
static long double generate_argument(int index, enum precision precision)
{
    static uint32_t seed = 1;
    if (index < EDGE_COUNT)
        return round_to_precision(index % 2 ? -edges[index / 2] : edges[index / 2], precision);
    long double fraction = check_random(&seed) * 0x1p-32L;
    fraction += check_random(&seed) * 0x1p-64L;
    int limit = (int[]){3, 12, 70, formats[precision].maximum_exponent}[check_random(&seed) % 4];
    int exponent = (int)(check_random(&seed) % (2u * (uint32_t)limit)) - limit;
    long double value = ldexpl(check_random(&seed) % 2 ? -fraction : fraction, exponent);
    return round_to_precision(value, precision);
}

/* On the host, writes `result` and returns it. On the SCC, returns the host's result. */
static long double exchange_result(long double result)
{
#ifdef __CREEKBED__
    CHECK(fread(&result, EXTENDED_BYTES, 1, stdin) == 1);
#else
    CHECK(fwrite(&result, EXTENDED_BYTES, 1, stdout) == 1);
#endif
    return result;
}

/* Returns whether the result for `x` and `y` agrees with the host's. */
static bool check_case(const struct function *function, enum precision precision, long double x,
                       long double y)
{
#ifndef __CREEKBED__
    exchange_result(round_to_precision(function->call[EXTENDED](x, y), precision));
    return true;
#else
    long double expected = exchange_result(0), actual = function->call[precision](x, y);
    long double allowed_error = function->allowed_error;
    if (function->call[DOUBLE] == call_pow && precision == EXTENDED && isfinite(y))
        allowed_error += fabsl(y) / 2;
    long double scale = fmaxl(fabsl(expected), formats[precision].minimum_normal);
    bool is_sign_unspecified =
        x == y && (function->call[DOUBLE] == call_fmax || function->call[DOUBLE] == call_fmin);
    if (isnan(expected)
            ? isnan(actual)
            : (is_sign_unspecified || !signbit(actual) == !signbit(expected)) &&
                  (actual == expected ||
                   (isfinite(expected) && fabsl(actual - expected) <=
                                              allowed_error * formats[precision].epsilon * scale)))
        return true;
    fprintf(stderr, "%s%s(%La, %La) is %La, expected %La\n", function->name,
            formats[precision].suffix, x, y, actual, expected);
    return false;
#endif
}

/* The addend often cancels the product, so that a second rounding would show. */
static bool check_fma(enum precision precision)
{
    long double x = generate_argument(EDGE_COUNT, precision);
    long double y = generate_argument(EDGE_COUNT, precision);
    long double z = generate_argument(EDGE_COUNT, precision);
    if (z < 0)
        z = round_to_precision(-x * y, precision);
    long double result =
        round_to_precision(precision == FLOAT ? fmaf((float)x, (float)y, (float)z)
                                              : fma((double)x, (double)y, (double)z),
                           precision);
    long double expected = exchange_result(result);
    if (result == expected || (isnan(result) && isnan(expected)))
        return true;
    fprintf(stderr, "fma(%La, %La, %La) is %La, expected %La\n", x, y, z, result, expected);
    return false;
}

int main(int argc, char **argv)
{
    int random_count = (int)strtol(argv[argc - 1], NULL, 10), failure_count = 0;
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        for (enum precision precision = FLOAT; precision <= each->maximum_precision; precision++) {
            int y_count = each->argument_count == 2 ? EDGE_COUNT : 1;
            for (int i = 0; i < EDGE_COUNT * y_count + random_count; i++) {
                bool is_edge = i < EDGE_COUNT * y_count;
                long double x = generate_argument(is_edge ? i / y_count : i, precision);
                long double y = generate_argument(is_edge ? i % y_count : i, precision);
                failure_count += !check_case(each, precision, x, y);
            }
        }
    }
    for (int i = 0; i < 4 * random_count; i++)
        failure_count += !check_fma(i % 2 ? FLOAT : DOUBLE);
    return failure_count != 0;
}
