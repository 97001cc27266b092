/* Benchmarks whose times are known, for the tests of the harness. */
#include <RCCE.h>
#include <creekbed/bench.h>
#include <creekbed/chip.h>

enum { SLOW_CALL_CYCLES = 50000, STATE_BYTES = 4096 };

static void spin(long cycles)
{
    uint64_t end = creek_chip_cycles() + (uint64_t)cycles;
    while (creek_chip_cycles() < end)
        creek_chip_relax();
}

static void do_nothing(struct creek_bench_trial *)
{
}

static void spin_for_parameter(struct creek_bench_trial *trial)
{
    spin(trial->value[0]);
}

static void spin_by_rank(struct creek_bench_trial *trial)
{
    spin(trial->value[0] * (RCCE_ue() + 1));
}

/* The warm-up is slow, and then call n takes n thousand cycles. */
static void spin_increasingly(struct creek_bench_trial *trial)
{
    long call = ++*(long *)trial->state - (long)trial->warmup;
    spin(call > 0 ? 1000 * call : 10 * SLOW_CALL_CYCLES);
}

static void spin_slowly(struct creek_bench_trial *)
{
    spin(SLOW_CALL_CYCLES);
}

static bool set_ten_operations(struct creek_bench_trial *trial)
{
    trial->operations = 10;
    return true;
}

static bool set_200_samples(struct creek_bench_trial *trial)
{
    trial->samples = 200;
    return true;
}

static bool accept_ordered_values(struct creek_bench_trial *trial)
{
    return trial->value[0] < trial->value[1];
}

static bool report_failure(struct creek_bench_trial *)
{
    return false;
}

static void divide(struct creek_bench_trial *trial)
{
    CREEK_BENCH_SINK(1.0 / (double)trial->value[0]);
}

/* No UE sends. */
static void receive_forever(struct creek_bench_trial *trial)
{
    if (RCCE_ue() == 0)
        RCCE_recv((char *)trial->value, 1, 1);
}

static bool assign_roles(struct creek_bench_trial *trial)
{
    trial->role = RCCE_ue() == 2   ? CREEK_BENCH_UNTIMED
                  : RCCE_ue() >= 3 ? CREEK_BENCH_TIMED
                                   : CREEK_BENCH_IDLE;
    return true;
}

static bool slow_first_domain(struct creek_bench_trial *)
{
    int divider;
    return RCCE_ue() != 0 || RCCE_set_frequency_divider(8, &divider) == RCCE_SUCCESS;
}

static void read_state_lines(struct creek_bench_trial *trial)
{
    const volatile char *state = trial->state;
    for (size_t offset = 0; offset < STATE_BYTES; offset += 32)
        (void)state[offset];
}

static void report_cycles(struct creek_bench_trial *trial)
{
    trial->reported_cycles += 7000;
}

static uint64_t arrival;

static void record_arrival(struct creek_bench_trial *)
{
    arrival = creek_chip_cycles();
}

__attribute__((noinline)) static double get_common_arrival_time(void)
{
    uint64_t before = creek_chip_cycles();
    uint64_t ticks = creek_chip_timestamp();
    uint64_t since = (before + creek_chip_cycles()) / 2 - arrival;
    return (double)ticks * creek_chip_mhz() * 1e6 / CREEK_CHIP_TIMESTAMP_HZ - (double)since;
}

/* Later ranks are ready later, and still all must have begun within a few cycles. They read the
 * clock one at a time, with warm caches. */
static bool check_arrival_times(struct creek_bench_trial *)
{
    double began = 0;
    for (int turn = 0; turn < 2 * RCCE_num_ues(); turn++) {
        if (turn / 2 == RCCE_ue())
            began = get_common_arrival_time();
        RCCE_barrier(&RCCE_COMM_WORLD);
    }
    double extremes[] = {began, -began};
    RCCE_allreduce((char *)extremes, (char *)extremes, 2, RCCE_DOUBLE, RCCE_MAX, RCCE_COMM_WORLD);
    return extremes[0] + extremes[1] < 50;
}

static const struct creek_bench benches[] = {
    {.name = "nothing", .run = do_nothing},
    {.name = "spin/plain", .run = spin_for_parameter, .parameters = {{"cycles", "1000"}}},
    {.name = "spin/prepared",
     .run = spin_for_parameter,
     .prepare = spin_slowly,
     .parameters = {{"cycles", "1000"}}},
    {.name = "batch", .run = spin_slowly, .setup = set_ten_operations},
    {.name = "ramp",
     .run = spin_increasingly,
     .setup = set_200_samples,
     .state_bytes = sizeof(long)},
    {.name = "rank/first",
     .run = spin_by_rank,
     .mode = CREEK_BENCH_ROUND_TRIP,
     .parameters = {{"cycles", "10000"}}},
    {.name = "rank/every",
     .run = spin_by_rank,
     .mode = CREEK_BENCH_EVERY_CORE,
     .parameters = {{"cycles", "10000"}}},
    {.name = "rank/slowest",
     .run = spin_by_rank,
     .mode = CREEK_BENCH_SLOWEST_CORE,
     .parameters = {{"cycles", "10000"}}},
    {.name = "reported", .run = report_cycles},
    {.name = "alone", .run = spin_by_rank, .parameters = {{"cycles", "10000"}}},
    {.name = "roles",
     .run = spin_by_rank,
     .mode = CREEK_BENCH_EVERY_CORE,
     .setup = assign_roles,
     .parameters = {{"cycles", "10000"}}},
    {.name = "slowed",
     .run = spin_for_parameter,
     .mode = CREEK_BENCH_EVERY_CORE,
     .setup = slow_first_domain,
     .parameters = {{"cycles", "10000"}}},
    {.name = "lines",
     .run = read_state_lines,
     .mode = CREEK_BENCH_ROUND_TRIP,
     .state_bytes = STATE_BYTES},
    {.name = "together",
     .run = record_arrival,
     .mode = CREEK_BENCH_SLOWEST_CORE,
     .prepare = spin_by_rank,
     .teardown = check_arrival_times,
     .parameters = {{"cycles", "500"}}},
    {.name = "grid",
     .run = do_nothing,
     .setup = accept_ordered_values,
     .parameters = {{"a", "1..3"}, {"b", "2,1K"}}},
    {.name = "divide", .run = divide, .parameters = {{"by", "3"}}},
    {.name = "=SUM(1,\"2\")\\\t\xC3\xA9", .run = do_nothing, .parameters = {{"@\"%s", "-1"}}},
    {.name = "wrong", .run = do_nothing, .teardown = report_failure},
    {.name = "hang", .run = receive_forever, .mode = CREEK_BENCH_SLOWEST_CORE},
};

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    int status = creek_bench_main(argc, argv, benches, sizeof benches / sizeof *benches);
    RCCE_finalize();
    return status;
}
