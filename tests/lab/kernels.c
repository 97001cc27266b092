/* Every role, type and schedule, against results that the test computes itself. */
#include "tests/check.h"

#include <creekbed/kernel.h>
#include <limits.h>
#include <string.h>

enum { WIDTH = 3, TABLE = 50 };

struct odd {
    char text[7];
};

struct best {
    uint32_t value, index;
    char padding[40];
};

static uint32_t get_input(size_t index)
{
    return (index + 1) * 2654435761U;
}

static void use_every_role(size_t gid, const uint32_t *in, struct odd *odd, uint8_t *bytes,
                           double *rows, const uint16_t *table, const int *scale, long long *total,
                           short *sparse)
{
    memset(odd[gid].text, (int)in[gid], sizeof odd->text);
    bytes[gid] = (uint8_t)(bytes[gid] + table[in[gid] % TABLE]);
    for (size_t column = 0; column < WIDTH; column++)
        rows[gid * WIDTH + column] *= *scale;
    *total += in[gid];
    if (gid % 3 == 0)
        sparse[gid] = -1;
}

/* One element longer than the kernel is given, to show that it writes nothing beyond. */
static void *allocate_array(size_t elements, size_t bytes)
{
    void *data = malloc((elements + 1) * bytes);
    CHECK(data != NULL);
    return memset(data, 1, (elements + 1) * bytes);
}

static void test_roles(struct creek_kernel settings, size_t items, const RCCE_COMM *comm,
                       int checking)
{
    int is_root = comm->my_rank == settings.root;
    size_t local_count = is_root ? items : 0;
    uint32_t *in = allocate_array(local_count, sizeof *in);
    struct odd *odd = allocate_array(local_count, sizeof *odd);
    uint8_t *bytes = allocate_array(local_count, sizeof *bytes);
    double *rows = allocate_array(local_count * WIDTH, sizeof *rows);
    short *sparse = allocate_array(local_count, sizeof *sparse);
    uint16_t table[TABLE];
    int scale = is_root ? -3 : 0;
    long long total = is_root ? 5 : 77;
    long long expected_total = 5;
    for (size_t i = 0; i < TABLE; i++)
        table[i] = (uint16_t)(is_root ? i : 0);
    for (size_t i = 0; i < local_count; i++)
        in[i] = get_input(i);
    for (size_t i = 0; i < local_count * WIDTH; i++)
        rows[i] = (double)i;
    for (size_t i = 0; i < items; i++)
        expected_total += get_input(i);

    struct creek_kernel kernel = {CREEK_KERNEL(use_every_role),
                                  {CREEK_IN(in), CREEK_OUT(odd), CREEK_INOUT(bytes),
                                   CREEK_INOUT_ROWS(rows, is_root ? WIDTH : 0),
                                   CREEK_WHOLE(table, is_root ? TABLE : 0), CREEK_SCALAR(scale),
                                   CREEK_REDUCTION(total, RCCE_SUM), CREEK_OUT(sparse)},
                                  settings.schedule,
                                  settings.chunk,
                                  settings.root};
    if (checking)
        CHECK_EQUAL(creek_kernel_check(&kernel, local_count, comm, 0), 0);
    else
        creek_kernel_run(&kernel, local_count, comm);

    CHECK_EQUAL(total, expected_total);
    CHECK_EQUAL(scale, is_root ? -3 : 0);
    for (size_t i = 0; i < local_count; i++) {
        CHECK_EQUAL(in[i], get_input(i));
        CHECK(odd[i].text[0] == (char)in[i] && odd[i].text[6] == (char)in[i]);
        CHECK_EQUAL(bytes[i], 1 + in[i] % TABLE);
        CHECK_EQUAL(sparse[i], i % 3 == 0 ? -1 : 0);
    }
    for (size_t i = 0; i < local_count * WIDTH; i++)
        CHECK(rows[i] == -3.0 * (double)i);
    CHECK(odd[local_count].text[0] == 1 && bytes[local_count] == 1 && sparse[local_count] == 0x101);
    free(in);
    free(odd);
    free(bytes);
    free(rows);
    free(sparse);
}

static void keep_best(void *into, const void *from)
{
    if (((const struct best *)from)->value > ((struct best *)into)->value)
        *(struct best *)into = *(const struct best *)from;
}

static void reduce_all(size_t gid, signed char *minimum, unsigned *maximum, double *sum,
                       float *product, unsigned long long *odd_product, double *floor,
                       struct best *best)
{
    if ((signed char)get_input(gid) < *minimum)
        *minimum = (signed char)get_input(gid);
    if (get_input(gid) > *maximum)
        *maximum = get_input(gid);
    *sum += (double)gid;
    *product *= gid % 10 == 0 ? -2.0F : 1.0F;
    *odd_product *= 2 * gid + 1;
    if ((double)gid + 3 < *floor)
        *floor = (double)gid + 3;
    keep_best(best, &(struct best){.value = get_input(gid), .index = gid});
}

static void test_reductions(enum creek_kernel_schedule schedule)
{
    enum { ITEMS = 101 };
    struct results {
        signed char minimum;
        unsigned maximum;
        double sum, floor;
        float product;
        unsigned long long odd_product;
        struct best best;
    } actual = {SCHAR_MAX, 0, 0.5, 1e9, 3, 7, {0}};
    struct results expected = actual;
    for (size_t gid = 0; gid < ITEMS; gid++)
        reduce_all(gid, &expected.minimum, &expected.maximum, &expected.sum, &expected.product,
                   &expected.odd_product, &expected.floor, &expected.best);
    struct creek_kernel kernel = {.function = CREEK_KERNEL(reduce_all),
                                  .arguments = {CREEK_REDUCTION(actual.minimum, RCCE_MIN),
                                                CREEK_REDUCTION(actual.maximum, RCCE_MAX),
                                                CREEK_REDUCTION(actual.sum, RCCE_SUM),
                                                CREEK_REDUCTION(actual.product, RCCE_PROD),
                                                CREEK_REDUCTION(actual.odd_product, RCCE_PROD),
                                                CREEK_REDUCTION(actual.floor, RCCE_MIN),
                                                CREEK_REDUCTION_BY(actual.best, keep_best)},
                                  .schedule = schedule};
    creek_kernel_run(&kernel, ITEMS, NULL);
    CHECK_EQUAL(actual.minimum, expected.minimum);
    CHECK_EQUAL(actual.maximum, expected.maximum);
    CHECK_EQUAL(actual.odd_product, expected.odd_product);
    CHECK_EQUAL(actual.best.index, expected.best.index);
    CHECK(actual.sum == expected.sum && actual.product == expected.product && actual.floor == 3);
}

static void test_sizes(const RCCE_COMM *comm, int rounds, uint32_t seed)
{
    size_t members = (size_t)comm->size;
    const size_t sizes[] = {0, 1, members - 1, members, 3 * members + 1, 700};
    for (size_t round = 0; round < (size_t)rounds; round++) {
        struct creek_kernel settings = {.schedule = round % 2 ? CREEK_DYNAMIC : CREEK_STATIC,
                                        .root = (int)(check_random(&seed) % members)};
        const size_t chunks[] = {0, 1, 7, SIZE_MAX};
        settings.chunk = chunks[check_random(&seed) % COUNT_OF(chunks)];
        size_t items = round / 2 < COUNT_OF(sizes) ? sizes[round / 2] : check_random(&seed) % 5000;
        test_roles(settings, items, comm, check_random(&seed) % 3 == 0);
    }
}

static int get_color(int ue, void *groups)
{
    return ue % *(int *)groups;
}

enum { BALANCED_ITEMS = 4 * RCCE_MAXNP };

/* The first item lasts until the last has run, so a dynamic schedule must assign the rest to other
 * cores. */
static void stall_on_first(size_t gid, int *owner, const int *root)
{
    int released = gid != 0;
    for (int ue = 0; !released; ue = (ue + 1) % RCCE_num_ues())
        RCCE_recv_test(NULL, 0, ue, &released);
    if (gid == BALANCED_ITEMS - 1)
        RCCE_send(NULL, 0, *root);
    owner[gid] = RCCE_ue();
}

static void test_balance(const RCCE_COMM *comm)
{
    int owner[BALANCED_ITEMS];
    int root = RCCE_ue();
    struct creek_kernel kernel = {.function = CREEK_KERNEL(stall_on_first),
                                  .arguments = {CREEK_OUT(owner), CREEK_SCALAR(root)},
                                  .schedule = CREEK_DYNAMIC,
                                  .chunk = 1};
    if (comm->size == 1)
        return;
    creek_kernel_run(&kernel, BALANCED_ITEMS, comm);
    for (size_t gid = 0; gid < BALANCED_ITEMS && comm->my_rank == 0; gid++)
        CHECK_EQUAL(owner[gid] == root, gid == 0);
}

/* Usage: kernels ROUNDS */
int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(argc, 2);
    int rounds = (int)strtol(argv[1], NULL, 10);
    test_sizes(&RCCE_COMM_WORLD, rounds, 1);
    test_reductions(CREEK_STATIC);
    test_reductions(CREEK_DYNAMIC);
    test_balance(&RCCE_COMM_WORLD);

    int groups = RCCE_num_ues() > 4 ? RCCE_num_ues() / 3 : 2;
    RCCE_COMM subgroup;
    RCCE_comm_split(get_color, &groups, &subgroup);
    test_balance(&subgroup);
    test_sizes(&subgroup, rounds, (uint32_t)get_color(RCCE_ue(), &groups) + 2);
    RCCE_finalize();
    puts("ok");
    return 0;
}
