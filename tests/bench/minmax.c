/* Every form of minimum and maximum against a plain reading of IEEE 754-2019, bit for bit. */
#include "tests/check.h"

#include <creekbed/minmax.h>
#include <math.h>
#include <string.h>

enum { ROUNDS = 300, MAX_COUNT = 12 };

static double compute_expected(double a, double b, int maximum)
{
    if (isnan(a) || isnan(b))
        return (double)NAN;
    int a_is_less = a == b ? signbit(a) != 0 : a < b;
    return a_is_less != maximum ? a : b;
}

/* Special values, neighbours that share their top word, and any bits at all. */
static void generate_number(void *number, size_t words, uint32_t *seed)
{
    static const uint32_t tops[][2] = {{0, 0},
                                       {0x3F800000, 0x3FF00000},
                                       {0x7F7FFFFF, 0x7FEFFFFF},
                                       {0x7F800000, 0x7FF00000},
                                       {0x7F800001, 0x7FF80000},
                                       {1, 1}};
    uint32_t choice = check_random(seed) % (3 * COUNT_OF(tops));
    uint32_t bits[2] = {check_random(seed) % 2 ? 0 : check_random(seed), check_random(seed)};
    if (choice < COUNT_OF(tops))
        bits[1] = tops[choice][words - 1] | (bits[1] & 0x80000000);
    memcpy(number, bits + 2 - words, 4 * words);
}

static int has_equal_bits(const void *a, const void *b, size_t bytes)
{
    return memcmp(a, b, bytes) == 0;
}

#define TEST(name, type, maximum)                                                                  \
    static void test_##name(size_t count, uint32_t *seed)                                          \
    {                                                                                              \
        type in[MAX_COUNT] = {0};                                                                  \
        type inout[MAX_COUNT] = {0};                                                               \
        type expected[MAX_COUNT] = {0};                                                            \
        type expected_total = (maximum) ? -INFINITY : INFINITY;                                    \
        for (size_t i = 0; i < count; i++) {                                                       \
            generate_number(&in[i], sizeof(type) / 4, seed);                                       \
            generate_number(&inout[i], sizeof(type) / 4, seed);                                    \
            expected[i] = (type)compute_expected(in[i], inout[i], maximum);                        \
            expected_total = (type)compute_expected(expected_total, in[i], maximum);               \
            type orders[] = {creek_##name(in[i], inout[i]), creek_##name(inout[i], in[i])};        \
            CHECK(has_equal_bits(&orders[0], &expected[i], sizeof(type)));                         \
            CHECK(has_equal_bits(&orders[1], &expected[i], sizeof(type)));                         \
        }                                                                                          \
        creek_pairwise_##name(in, inout, count);                                                   \
        CHECK(has_equal_bits(inout, expected, sizeof expected));                                   \
        type actual = creek_array_##name(in, count);                                               \
        CHECK(has_equal_bits(&actual, &expected_total, sizeof(type)));                             \
    }

TEST(minimum, double, 0)
TEST(maximum, double, 1)
TEST(minimumf, float, 0)
TEST(maximumf, float, 1)

int main(void)
{
    uint32_t seed = 1;
    for (size_t round = 0; round < ROUNDS * MAX_COUNT; round++) {
        size_t count = round % (MAX_COUNT + 1);
        test_minimum(count, &seed);
        test_maximum(count, &seed);
        test_minimumf(count, &seed);
        test_maximumf(count, &seed);
    }
    return 0;
}
