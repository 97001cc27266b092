/* Each operation on each type, IEEE's special cases, and the same bits on every rank. */
#include "tests/check.h"

#include <RCCE.h>
#include <math.h>
#include <string.h>

#define MAX_COUNT 100

static int own_ue, ue_count;

static double allreduce_value(int type, int op, double value)
{
    union {
        int integer;
        float single_precision;
        double double_precision;
    } in, out;
    if (type == RCCE_DOUBLE)
        in.double_precision = value;
    else if (type == RCCE_FLOAT)
        in.single_precision = (float)value;
    else
        in.integer = (int)value;
    CHECK_EQUAL(RCCE_allreduce((char *)&in, (char *)&out, 1, type, op, RCCE_COMM_WORLD), 0);
    if (type == RCCE_DOUBLE)
        return out.double_precision;
    return type == RCCE_FLOAT ? (double)out.single_precision : (double)out.integer;
}

static void check_special_cases(int type, int special_ue)
{
    CHECK(isnan(
        allreduce_value(type, RCCE_MIN, own_ue == special_ue ? (double)NAN : -(double)INFINITY)));
    CHECK(isnan(
        allreduce_value(type, RCCE_MAX, own_ue == special_ue ? -(double)NAN : (double)INFINITY)));
    CHECK(signbit(allreduce_value(type, RCCE_MIN, own_ue == special_ue ? -0.0 : 0.0)));
    CHECK(!signbit(allreduce_value(type, RCCE_MAX, own_ue == special_ue ? 0.0 : -0.0)));
}

/* Operands of very different sizes make the sum depend on the order. */
static void check_same_bits(int count)
{
    double sums[MAX_COUNT];
    double root_sums[MAX_COUNT];
    uint32_t state = (uint32_t)own_ue + 1;
    for (int index = 0; index < count; index++)
        sums[index] = ldexp((int32_t)check_random(&state), (int)(check_random(&state) % 60));
    RCCE_allreduce((char *)sums, (char *)sums, count, RCCE_DOUBLE, RCCE_SUM, RCCE_COMM_WORLD);
    memcpy(root_sums, sums, sizeof sums);
    RCCE_bcast((char *)root_sums, sizeof root_sums, 0, RCCE_COMM_WORLD);
    for (int index = 0; index < count; index++)
        CHECK(sums[index] == root_sums[index]);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    own_ue = RCCE_ue();
    ue_count = RCCE_num_ues();
    for (int type = RCCE_INT; type <= RCCE_DOUBLE; type++) {
        CHECK(allreduce_value(type, RCCE_SUM, 2 * own_ue + 1) == ue_count * ue_count);
        CHECK(allreduce_value(type, RCCE_MIN, 1 - own_ue) == 2 - ue_count);
        CHECK(allreduce_value(type, RCCE_MAX, own_ue - 2) == ue_count - 3);
        CHECK(allreduce_value(type, RCCE_PROD, own_ue == 0 || own_ue == ue_count - 1 ? -3 : 1) ==
              (ue_count == 1 ? -3 : 9));
    }
    for (int special_ue = 0; special_ue < ue_count; special_ue += ue_count / 3 + 1) {
        check_special_cases(RCCE_FLOAT, special_ue);
        check_special_cases(RCCE_DOUBLE, ue_count - 1 - special_ue);
    }
    check_same_bits(3);
    check_same_bits(8);
    check_same_bits(MAX_COUNT);
    RCCE_finalize();
    return 0;
}
