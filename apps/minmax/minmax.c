/* The harness's first example: floating-point minimum and maximum over 1,000 numbers, per number.
 *
 *     rccerun -machine model -nue 1 minmax pairwise stride=1,8
 *     rccerun -machine model -nue 48 minmax across -format csv */
#include <RCCE.h>
#include <creekbed/bench.h>
#include <creekbed/minmax.h>

enum { NUMBERS = 1000 };
enum { STRIDE };

struct numbers {
    double doubles[NUMBERS];
    float floats[NUMBERS];
    union {
        double doubles[NUMBERS];
        float floats[NUMBERS];
    } results;
};

static bool setup_numbers(struct creek_bench_trial *trial)
{
    struct numbers *numbers = trial->state;
    srand((unsigned)RCCE_ue() + 1);
    for (int i = 0; i < NUMBERS; i++) {
        numbers->doubles[i] = (double)rand() / RAND_MAX - 0.5;
        numbers->floats[i] = (float)numbers->doubles[i];
    }
    trial->operations = NUMBERS;
    trial->samples = 5;
    return true;
}

static bool setup_stride(struct creek_bench_trial *trial)
{
    return trial->value[STRIDE] >= 0 && trial->value[STRIDE] < NUMBERS && setup_numbers(trial);
}

/* pairwise: each number against the one `stride` indices later. reduce: one result for all of them.
 * across: each number against its counterparts on the other cores. */
#define RUNS(name, array, binary_function, array_function, type, operation)                        \
    static void pairwise_##name(struct creek_bench_trial *trial)                                   \
    {                                                                                              \
        struct numbers *numbers = trial->state;                                                    \
        for (long i = 0, other = trial->value[STRIDE]; i < NUMBERS; i++, other++) {                \
            if (other == NUMBERS)                                                                  \
                other = 0;                                                                         \
            CREEK_BENCH_SINK(binary_function(numbers->array[i], numbers->array[other]));           \
        }                                                                                          \
    }                                                                                              \
    static void reduce_##name(struct creek_bench_trial *trial)                                     \
    {                                                                                              \
        struct numbers *numbers = trial->state;                                                    \
        CREEK_BENCH_SINK(array_function(numbers->array, NUMBERS));                                 \
    }                                                                                              \
    static void across_##name(struct creek_bench_trial *trial)                                     \
    {                                                                                              \
        struct numbers *numbers = trial->state;                                                    \
        RCCE_allreduce((char *)numbers->array, (char *)numbers->results.array, NUMBERS, type,      \
                       operation, RCCE_COMM_WORLD);                                                \
    }

RUNS(min_float, floats, creek_minimumf, creek_array_minimumf, RCCE_FLOAT, RCCE_MIN)
RUNS(max_float, floats, creek_maximumf, creek_array_maximumf, RCCE_FLOAT, RCCE_MAX)
RUNS(min_double, doubles, creek_minimum, creek_array_minimum, RCCE_DOUBLE, RCCE_MIN)
RUNS(max_double, doubles, creek_maximum, creek_array_maximum, RCCE_DOUBLE, RCCE_MAX)

#define BENCH(group, member, ...)                                                                  \
    {.name = #group "/" #member,                                                                   \
     .state_bytes = sizeof(struct numbers),                                                        \
     .run = group##_##member,                                                                      \
     __VA_ARGS__}
#define GROUP(group, ...)                                                                          \
    BENCH(group, min_float, __VA_ARGS__), BENCH(group, max_float, __VA_ARGS__),                    \
        BENCH(group, min_double, __VA_ARGS__), BENCH(group, max_double, __VA_ARGS__)

static const struct creek_bench benches[] = {
    GROUP(pairwise, .setup = setup_stride, .parameters = {{"stride", "1,2,16,500"}}),
    GROUP(reduce, .setup = setup_numbers),
    GROUP(across, .setup = setup_numbers, .mode = CREEK_BENCH_SLOWEST_CORE),
};

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int status = creek_bench_main(argc, argv, benches, sizeof benches / sizeof *benches);
    RCCE_finalize();
    return status;
}
