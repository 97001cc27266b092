/* Times kernels against a barrier and against their sequential loops, and what tracing adds. */
#include "../mandelbrot/escape.h"

#include <creekbed/bench.h>
#include <creekbed/kernel.h>
#include <creekbed/trace.h>

enum { REPEATS = 50, SHORT_BYTES = 8 };
enum { UNIFORM_ITEMS = 2400, UNIFORM_STEPS = 2000, WIDTH = 128, HEIGHT = 96, LIMIT = 1000 };

static const struct view view = {WIDTH, HEIGHT, LIMIT};
static uint32_t seeds[UNIFORM_ITEMS], scrambled[UNIFORM_ITEMS];
static uint8_t steps[WIDTH * HEIGHT];

static bool set_repeats(struct creek_bench_trial *trial)
{
    trial->operations = REPEATS;
    return true;
}

static bool set_single_sample(struct creek_bench_trial *trial)
{
    trial->warmup = 0;
    trial->samples = 1;
    for (size_t gid = 0; gid < UNIFORM_ITEMS; gid++)
        seeds[gid] = gid + 1;
    return true;
}

/* The first dispatch also grows the heap and loads the runtime's code. */
static bool set_warm_sample(struct creek_bench_trial *trial)
{
    set_single_sample(trial);
    trial->warmup = 1;
    return true;
}

static void run_empty_item(size_t gid)
{
    (void)gid;
}

static void dispatch_empty_kernel(struct creek_bench_trial *trial)
{
    static const struct creek_kernel kernel = {.function = CREEK_KERNEL(run_empty_item)};
    for (int i = 0; i < REPEATS; i++)
        creek_kernel_run(&kernel, (size_t)trial->value[0], &RCCE_COMM_WORLD);
}

static void run_barriers(struct creek_bench_trial *trial)
{
    (void)trial;
    for (int i = 0; i < REPEATS; i++)
        RCCE_barrier(&RCCE_COMM_WORLD);
}

/* Not inlined, so that both forms run the same code. */
__attribute__((noinline)) static void scramble_item(size_t gid, const uint32_t *in, uint32_t *out)
{
    uint32_t value = in[gid];
    for (int step = 0; step < UNIFORM_STEPS; step++)
        value = (value ^ value >> 15) * 2654435761U;
    out[gid] = value;
}

__attribute__((noinline)) static void compute_pixel(size_t gid, const struct view *area,
                                                    uint8_t *out)
{
    compute_escape_time(gid, area, out);
}

static void run_uniform_kernel(struct creek_bench_trial *trial)
{
    static const struct creek_kernel kernel = {
        .function = CREEK_KERNEL(scramble_item),
        .arguments = {CREEK_IN(seeds), CREEK_OUT(scrambled)}};
    (void)trial;
    creek_kernel_run(&kernel, UNIFORM_ITEMS, &RCCE_COMM_WORLD);
}

static void run_uniform_loop(struct creek_bench_trial *trial)
{
    (void)trial;
    for (size_t gid = 0; gid < UNIFORM_ITEMS; gid++)
        scramble_item(gid, seeds, scrambled);
}

static void run_mandelbrot_kernel(struct creek_bench_trial *trial)
{
    static const struct creek_kernel kernel = {.function = CREEK_KERNEL(compute_pixel),
                                               .arguments = {CREEK_SCALAR(view), CREEK_OUT(steps)},
                                               .schedule = CREEK_DYNAMIC};
    (void)trial;
    creek_kernel_run(&kernel, sizeof steps, &RCCE_COMM_WORLD);
}

static void run_mandelbrot_loop(struct creek_bench_trial *trial)
{
    (void)trial;
    for (size_t gid = 0; gid < sizeof steps; gid++)
        compute_pixel(gid, &view, steps);
}

/* A sample of the items, since all of them would take as long again. */
static bool check_uniform(struct creek_bench_trial *trial)
{
    (void)trial;
    bool is_correct = true;
    for (size_t gid = 0; gid < UNIFORM_ITEMS && RCCE_ue() == 0; gid += 49) {
        uint32_t actual = scrambled[gid];
        scramble_item(gid, seeds, scrambled);
        is_correct &= actual == scrambled[gid];
    }
    return is_correct;
}

static bool check_mandelbrot(struct creek_bench_trial *trial)
{
    (void)trial;
    bool is_correct = true;
    for (size_t gid = 0; gid < sizeof steps && RCCE_ue() == 0; gid += 61) {
        uint8_t actual = steps[gid];
        compute_pixel(gid, &view, steps);
        is_correct &= actual == steps[gid];
    }
    return is_correct;
}

static void run_calls(struct creek_bench_trial *trial)
{
    (void)trial;
    for (int i = 0; i < REPEATS; i++)
        CREEK_BENCH_SINK(RCCE_ue());
}

static void run_spans(struct creek_bench_trial *trial)
{
    (void)trial;
    for (int i = 0; i < REPEATS; i++) {
        creek_trace_begin("span");
        creek_trace_end();
    }
}

static bool require_partner(struct creek_bench_trial *trial)
{
    return RCCE_num_ues() > 1 && set_repeats(trial);
}

static void run_round_trips(struct creek_bench_trial *trial)
{
    int ue = RCCE_ue();
    for (int i = 0; i < REPEATS && ue < 2; i++) {
        if (ue == 0)
            RCCE_send(trial->state, SHORT_BYTES, 1);
        RCCE_recv(trial->state, SHORT_BYTES, 1 - ue);
        if (ue == 1)
            RCCE_send(trial->state, SHORT_BYTES, 0);
    }
}

/* The parameter `traced` only labels the result: tools/bench/run passes -trace where it is 1. */
#define TRACING(benchmark, kind, begin, body)                                                      \
    {.name = "tracing/" benchmark,                                                                 \
     .mode = (kind),                                                                               \
     .state_bytes = SHORT_BYTES,                                                                   \
     .parameters = {{"traced", "0"}},                                                              \
     .setup = (begin),                                                                             \
     .run = (body)}

static const struct creek_bench benches[] = {
    {.name = "dispatch/creek_kernel_run",
     .mode = CREEK_BENCH_SLOWEST_CORE,
     .parameters = {{"items", "0,48"}},
     .setup = set_repeats,
     .run = dispatch_empty_kernel},
    {.name = "dispatch/RCCE_barrier",
     .mode = CREEK_BENCH_SLOWEST_CORE,
     .setup = set_repeats,
     .run = run_barriers},
    {.name = "uniform/kernel",
     .mode = CREEK_BENCH_SLOWEST_CORE,
     .setup = set_warm_sample,
     .run = run_uniform_kernel,
     .teardown = check_uniform},
    {.name = "uniform/loop",
     .mode = CREEK_BENCH_ONE_CORE,
     .setup = set_single_sample,
     .run = run_uniform_loop},
    {.name = "mandelbrot/kernel",
     .mode = CREEK_BENCH_SLOWEST_CORE,
     .setup = set_warm_sample,
     .run = run_mandelbrot_kernel,
     .teardown = check_mandelbrot},
    {.name = "mandelbrot/loop",
     .mode = CREEK_BENCH_ONE_CORE,
     .setup = set_single_sample,
     .run = run_mandelbrot_loop},
    TRACING("call", CREEK_BENCH_ONE_CORE, set_repeats, run_calls),
    TRACING("span", CREEK_BENCH_ONE_CORE, set_repeats, run_spans),
    TRACING("round_trip", CREEK_BENCH_ROUND_TRIP, require_partner, run_round_trips),
    TRACING("barrier", CREEK_BENCH_SLOWEST_CORE, set_repeats, run_barriers),
};

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int status = creek_bench_main(argc, argv, benches, sizeof benches / sizeof *benches);
    RCCE_finalize();
    return status;
}
