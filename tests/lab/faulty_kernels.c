/* Kernels that the checking form must catch, and declarations that must be rejected. */
#include "tests/check.h"

#include <creekbed/kernel.h>
#include <math.h>
#include <string.h>

enum { ITEMS = 12 };

struct pair {
    short first, second;
};

static int sums[ITEMS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
static int out[ITEMS];

static void compute_prefix_sum(size_t gid, int *values)
{
    if (gid > 0)
        values[gid] += values[gid - 1];
}

static void read_neighbour(size_t gid, const int *in, int *result)
{
    result[gid] = in[(gid + 1) % ITEMS];
}

static void write_input(size_t gid, int *in)
{
    in[gid] = gid == 5 ? -9 : in[gid];
}

static void record_owner(size_t gid, struct pair *pairs)
{
    pairs[gid] = (struct pair){1, (short)RCCE_ue()};
}

static void overwrite_reduction(size_t gid, unsigned *total)
{
    *total = gid;
}

/* In these, cores other than the root compute values 3 ulps higher: across zero or a power of two.
 */
static int get_offset_ulps(void)
{
    return RCCE_ue() == 0 ? 0 : 3;
}

static void offset_float(size_t gid, float *single)
{
    single[gid] = gid % 2 ? nextafterf(1, 0) : nextafterf(0, -1);
    for (int step = 0; step < get_offset_ulps(); step++)
        single[gid] = nextafterf(single[gid], 9);
}

static void offset_double(size_t gid, double *wide)
{
    wide[gid] = gid % 2 ? nextafter(-2, -3) : NAN;
    for (int step = 0; step < get_offset_ulps(); step++)
        wide[gid] = nextafter(wide[gid], 9);
}

static void offset_long_double(size_t gid, long double *extended)
{
    extended[gid] = nextafterl(1, 0);
    for (int step = 0; step < get_offset_ulps(); step++)
        extended[gid] = nextafterl(extended[gid], 9);
}

static int check_kernel(struct creek_kernel kernel, unsigned long ulps)
{
    return creek_kernel_check(&kernel, ITEMS, &RCCE_COMM_WORLD, ulps);
}

#define KERNEL(item, ...)                                                                          \
    ((struct creek_kernel){.function = CREEK_KERNEL(item), .arguments = {__VA_ARGS__}})

static void test_tolerance(void)
{
    float single[ITEMS];
    double wide[ITEMS];
    long double extended[ITEMS];
    for (unsigned long ulps = 2; ulps <= 3; ulps++) {
        CHECK_EQUAL(check_kernel(KERNEL(offset_float, CREEK_OUT(single)), ulps), ulps < 3);
        CHECK_EQUAL(check_kernel(KERNEL(offset_double, CREEK_OUT(wide)), ulps), ulps < 3);
        CHECK_EQUAL(check_kernel(KERNEL(offset_long_double, CREEK_OUT(extended)), ulps), ulps < 3);
    }
}

static void test_reported_differences(void)
{
    struct pair pairs[ITEMS];
    unsigned total = 0;
    CHECK_EQUAL(check_kernel(KERNEL(read_neighbour, CREEK_WHOLE(sums, ITEMS), CREEK_OUT(out)), 0),
                0);
    CHECK_EQUAL(check_kernel(KERNEL(read_neighbour, CREEK_IN(sums), CREEK_OUT(out)), 0), 1);
    CHECK_EQUAL(check_kernel(KERNEL(write_input, CREEK_IN(sums)), 0), 1);
    CHECK_EQUAL(check_kernel(KERNEL(record_owner, CREEK_OUT(pairs)), 0), 1);
    CHECK_EQUAL(check_kernel(KERNEL(overwrite_reduction, CREEK_REDUCTION(total, RCCE_SUM)), 0), 1);
}

static void run_invalid_declaration(const char *error_kind)
{
    int *missing = NULL;
    struct pair pair;
    RCCE_COMM comm = RCCE_COMM_WORLD;
    size_t items = strcmp(error_kind, "negative") == 0 ? (size_t)-1 : ITEMS;
    struct creek_kernel kernel = KERNEL(read_neighbour, CREEK_IN(sums), CREEK_OUT(out));
    if (strcmp(error_kind, "overlap") == 0)
        kernel = KERNEL(read_neighbour, CREEK_IN(sums), CREEK_OUT(sums + 1));
    if (strcmp(error_kind, "null") == 0)
        kernel = KERNEL(compute_prefix_sum, CREEK_INOUT(missing));
    if (strcmp(error_kind, "huge") == 0)
        kernel = KERNEL(compute_prefix_sum, CREEK_INOUT_ROWS(sums, 1 << 29));
    if (strcmp(error_kind, "reduction") == 0)
        kernel = KERNEL(record_owner, CREEK_REDUCTION(pair, RCCE_SUM));
    if (strcmp(error_kind, "root") == 0)
        kernel.root = RCCE_num_ues();
    if (strcmp(error_kind, "different") == 0 && RCCE_ue() == 1)
        kernel.schedule = CREEK_DYNAMIC;
    if (strcmp(error_kind, "freed") == 0)
        RCCE_comm_free(&comm);
    creek_kernel_run(&kernel, items, &comm);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(argc, 2);
    if (strcmp(argv[1], "dependent") == 0) {
        struct creek_kernel kernel = KERNEL(compute_prefix_sum, CREEK_INOUT(sums));
        CHECK_EQUAL(check_kernel(kernel, 0), 1);
        kernel.schedule = CREEK_DYNAMIC;
        kernel.chunk = 5;
        CHECK_EQUAL(check_kernel(kernel, 0), 1);
    } else if (strcmp(argv[1], "tolerance") == 0) {
        test_tolerance();
    } else if (strcmp(argv[1], "differences") == 0) {
        test_reported_differences();
    } else {
        run_invalid_declaration(argv[1]);
    }
    RCCE_finalize();
    return 0;
}
