/* Runs each selected benchmark with every combination of its parameters' values. */
#include "creekbed/bench.h"

#include "arch/machine.h"
#include "libc_glue/host/host.h"
#include "rcce/bench/bench_report.h"
#include "rcce/bench/bench_timing.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_WARMUP = 3, DEFAULT_SAMPLES = 20, STATUS_USAGE = 2 };

static struct creek_bench_options options;

static void report_series(const struct creek_bench *bench, const struct creek_bench_trial *trial,
                          const struct creek_bench_measurement *measurement, int ue)
{
    struct creek_bench_series series = creek_bench_select_series(measurement, bench->mode, ue);
    struct creek_bench_result result = {.bench = bench,
                                        .trial = trial,
                                        .measurement = measurement,
                                        .series = &series,
                                        .ue = ue,
                                        .raw = options.raw};
    creek_bench_summarise(&series, trial->operations, result.statistics);
    creek_bench_printers[options.format].print_result(&result);
    creek_bench_free_series(&series);
}

static void measure_trial(const struct creek_bench *bench, struct creek_bench_trial *trial)
{
    if (options.warmup != CREEK_BENCH_UNSET)
        trial->warmup = (unsigned)options.warmup;
    if (options.samples != CREEK_BENCH_UNSET)
        trial->samples = (unsigned)options.samples;
    if (options.is_idle)
        trial->role = CREEK_BENCH_IDLE;
    if (!trial->operations || !trial->samples || trial->samples > CREEK_BENCH_MAX_SAMPLES ||
        trial->warmup > CREEK_BENCH_MAX_SAMPLES)
        creek_fatal("bench: %s: setup must leave at least 1 operation, and 1 to %d samples",
                    bench->name, CREEK_BENCH_MAX_SAMPLES);

    struct creek_bench_measurement *measurement =
        creek_bench_measure(bench, trial, options.per_core);
    if (bench->teardown && !bench->teardown(trial))
        creek_fatal("bench: %s gave a wrong result", bench->name);
    creek_bench_barrier();
    if (creek_my_ue == 0 && !options.per_core)
        report_series(bench, trial, measurement, CREEK_BENCH_ALL_UES);
    for (int ue = 0; creek_my_ue == 0 && options.per_core && ue < CREEK_MAX_CORES; ue++)
        if (measurement->cycles[ue])
            report_series(bench, trial, measurement, ue);
    creek_bench_free_measurement(measurement);
}

/* Runs `trial` with every combination of the values of the parameters from index `parameter` on. */
static void run_trials(const struct creek_bench *bench, struct creek_bench_trial trial,
                       size_t parameter)
{
    if (parameter < creek_bench_count_parameters(bench)) {
        long values[CREEK_BENCH_MAX_VALUES];
        size_t count = creek_bench_parse_values(bench->parameters[parameter].values, values);
        for (size_t i = 0; i < count; i++) {
            trial.value[parameter] = values[i];
            run_trials(bench, trial, parameter + 1);
        }
        return;
    }
    void *state = trial.state = creek_bench_allocate(bench->state_bytes);
    if (!bench->setup || bench->setup(&trial))
        measure_trial(bench, &trial);
    free(state);
}

static void run_selected(void)
{
    struct creek_bench_trial defaults = {.operations = 1,
                                         .warmup = DEFAULT_WARMUP,
                                         .samples = DEFAULT_SAMPLES,
                                         .cold = options.cold,
                                         .role = options.is_idle ? CREEK_BENCH_IDLE
                                                                 : CREEK_BENCH_TIMED};
    if (creek_my_ue == 0)
        creek_bench_printers[options.format].print_header(&options);
    for (size_t i = 0; i < options.selected_count; i++)
        run_trials(&options.selected[i], defaults, 0);
    if (creek_my_ue == 0)
        fputs(creek_bench_printers[options.format].trailer, stdout);
}

int creek_bench_main(int argc, char **argv, const struct creek_bench *benches, size_t count)
{
    creek_bench_init_timing();
    enum creek_bench_request request =
        creek_bench_read_options(&options, argc, argv, benches, count);
    if (request == CREEK_BENCH_RUN)
        run_selected();
    free(options.selected);
    creek_bench_finalize_timing();
    return request == CREEK_BENCH_INVALID ? STATUS_USAGE : 0;
}
