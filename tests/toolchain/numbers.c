/* How newlib is configured, and the parts of it that libc_glue replaces or completes. */
#include "tests/check.h"

#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

static_assert(_Generic((int32_t)0, int: 1), "int32_t is int, as on Linux");
static_assert(_Generic((time_t)0, long: 1), "programs print a time_t with %ld");
static_assert(CLOCKS_PER_SEC == 1000000, "as on Linux");

#define CHECK_PRINTS(expected, ...)                                                                \
    do {                                                                                           \
        char text[80];                                                                             \
        snprintf(text, sizeof text, __VA_ARGS__);                                                  \
        CHECK(strcmp(text, expected) == 0);                                                        \
    } while (0)

/* gcc evaluates the constant call exactly. */
#define CHECK_FUNCTION(function, x)                                                                \
    CHECK(fabsl(function((volatile long double){x}) / __builtin_##function(x) - 1) <               \
          4 * LDBL_EPSILON)

static void check_formats(void)
{
    CHECK_PRINTS("-9223372036854775808 7 ff 3", "%lld %zu %hhx %" PRIu32, INT64_MIN, (size_t)7, 255,
                 UINT32_C(3));
    CHECK_PRINTS("b a", "%2$s %1$s", "a", "b");
    CHECK_PRINTS("0.1000000000000000055511151231257827021181583404541015625", "%.55f", 0.1);
    CHECK_PRINTS("1.000000000000000000e+4000", "%.18Le", 1e4000L);
    CHECK_PRINTS("0x1.0000000000000002p+4000", "%La", 0x1.0000000000000002p4000L);
    CHECK(strtold("0.1", NULL) == 0.1L);
}

static void check_libm(void)
{
    CHECK_FUNCTION(expl, 5000.3L);
    CHECK_FUNCTION(logl, 1e300L);
    CHECK_FUNCTION(sinl, 3.14159265358979323846L);
    CHECK_FUNCTION(cosl, 1e25L);
    CHECK_FUNCTION(tanl, -12345678901234567.25L);
    volatile double two = 2;
    double (*volatile root)(double) = sqrt;
    CHECK(root(two * two) == 2 && isnan(root(-two)) && errno == EDOM);
    CHECK(cabsl(cexpl(two * I) - cexp(two * I)) < 1e-15L);
}

static void check_rounding_modes(void)
{
    volatile double half = 0.5;
    CHECK(fesetround(FE_UPWARD) == 0 && lrint(half) == 1);
    CHECK(fesetenv(FE_DFL_ENV) == 0 && fegetround() == FE_TONEAREST && lrint(half) == 0);
}

static void check_calloc(void)
{
    volatile size_t count = 0x10001;
    CHECK(!calloc(count, 0x10000) && errno == ENOMEM);
}

int main(void)
{
    check_formats();
    check_libm();
    check_rounding_modes();
    check_calloc();
    return 0;
}
