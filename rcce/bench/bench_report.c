#include "rcce/bench/bench_report.h"

#include "arch/machine.h"
#include "creekbed/chip.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* Increases when a field changes its meaning or is removed. */
#define FORMAT_VERSION "1"

static const char *const unit_names[CREEK_BENCH_UNITS] = {"cycles", "ns"};
static const char *const statistic_names[CREEK_BENCH_STATISTICS] = {"mean", "min", "median", "p99",
                                                                    "max"};

static int label_width; /* of the table's first column */
static bool has_json_result;

static const char *format_times_chip(void)
{
    return creek_boot.machine == CREEK_MACHINE_QEMU ? "false" : "true";
}

/* Prints `prefix`, and then the core numbers of those of `ues` that are in the run. */
static void print_core_numbers(const char *prefix, uint64_t ues, const char *separator)
{
    for (ues &= (1ull << creek_boot.ue_count) - 1; ues; ues &= ues - 1, prefix = separator)
        printf("%s%d", prefix, creek_chip_core_of_ue(__builtin_ctzll(ues)));
}

static void print_clocks(const char *prefix, const double *mhz, const char *separator)
{
    for (int ue = 0; ue < creek_chip_ue_count(); ue++, prefix = separator)
        printf("%s%.1f", prefix, mhz[ue]);
}

static void print_statistics(const char *format, const double statistics[CREEK_BENCH_STATISTICS])
{
    for (int statistic = 0; statistic < CREEK_BENCH_STATISTICS; statistic++)
        printf(format, statistics[statistic]);
}

static int get_sample_core(const struct creek_bench_result *result, size_t index)
{
    return creek_chip_core_of_ue(result->series->ues[index]);
}

static double get_operation_time(const struct creek_bench_result *result, size_t index,
                                 enum creek_bench_unit unit)
{
    return creek_bench_get_sample(result->series, index, unit) / result->trial->operations;
}

/* Returns the length of the longest label that a trial of `bench` has in the table. */
static int get_label_width(const struct creek_bench_options *options,
                           const struct creek_bench *bench)
{
    int width = sniprintf(NULL, 0, "%s%s%s", bench->name, options->cold ? " cold" : "",
                          options->per_core ? " core 47" : "");
    for (size_t i = 0; i < creek_bench_count_parameters(bench); i++) {
        long values[CREEK_BENCH_MAX_VALUES];
        int longest = 0;
        for (size_t count = creek_bench_parse_values(bench->parameters[i].values, values);
             count != 0; count--)
            longest = MAX(longest, sniprintf(NULL, 0, " %s=%ld", bench->parameters[i].name,
                                             values[count - 1]));
        width += longest;
    }
    return width;
}

static void print_table_header(const struct creek_bench_options *options)
{
    static const char heading[] = "per operation";
    static const char *const descriptions[] = {[CREEK_MACHINE_QEMU] =
                                                   "these figures do not time the chip",
                                               [CREEK_MACHINE_MODEL] = "modelled time",
                                               [CREEK_MACHINE_SCC] = "measured time"};
    label_width = (int)strlen(heading);
    for (size_t i = 0; i < options->selected_count; i++)
        label_width = MAX(label_width, get_label_width(options, &options->selected[i]));
    printf("%s, %u/%u/%u MHz, %d core%s: %s\n", creek_chip_machine(), creek_boot.core_mhz,
           creek_boot.mesh_mhz, creek_boot.memory_mhz, creek_chip_ue_count(),
           creek_chip_ue_count() == 1 ? "" : "s", descriptions[creek_boot.machine]);
    printf("%-*s %7s %6s", label_width, heading, "samples", "unit");
    for (int statistic = 0; statistic < CREEK_BENCH_STATISTICS; statistic++)
        printf(" %11s", statistic_names[statistic]);
    putchar('\n');
}

static void print_table_result(const struct creek_bench_result *result)
{
    int width = printf("%s", result->bench->name);
    for (size_t i = 0; i < creek_bench_count_parameters(result->bench); i++)
        width += printf(" %s=%ld", result->bench->parameters[i].name, result->trial->value[i]);
    width += printf("%s", result->trial->cold ? " cold" : "");
    if (result->ue != CREEK_BENCH_ALL_UES)
        width += printf(" core %d", creek_chip_core_of_ue(result->ue));
    printf("%*s %7zu cycles", MAX(label_width - width, 0), "", result->series->count);
    print_statistics(" %11.1f", result->statistics[CREEK_BENCH_CYCLES]);
    printf("\n%*s", label_width + (int)strlen(" samples cycles"), "ns");
    print_statistics(" %11.1f", result->statistics[CREEK_BENCH_NS]);
    putchar('\n');
    for (size_t i = 0; result->raw && i < result->series->count; i++)
        printf("  core %2d %11.1f cycles %11.1f ns\n", get_sample_core(result, i),
               get_operation_time(result, i, CREEK_BENCH_CYCLES),
               get_operation_time(result, i, CREEK_BENCH_NS));
}

static void print_csv_header(const struct creek_bench_options *)
{
    puts("version,machine,times_chip,core_mhz,mesh_mhz,memory_mhz,cores,benchmark,parameters,"
         "samples,"
         "mean_cycles,min_cycles,median_cycles,p99_cycles,max_cycles,"
         "mean_ns,min_ns,median_ns,p99_ns,max_ns,"
         "caches,core_numbers,actual_mhz,active_cores,timed_cores,core,raw_cycles,raw_ns");
}

/* Prints `text` inside a quoted field. A spreadsheet would evaluate a field that starts with
 * = + - @ as a formula, quoted or not. An empty parameter name is followed by =. */
static void print_csv_text(const char *text, bool starts_field)
{
    if (starts_field && strchr("=+-@\t\r", *text))
        putchar('\'');
    for (; *text; text++) {
        if (*text == '"')
            putchar('"');
        putchar(*text);
    }
}

/* Prints the fields `benchmark` and `parameters`. */
static void print_csv_label(const struct creek_bench_result *result)
{
    putchar('"');
    print_csv_text(result->bench->name, *result->bench->name != '\0');
    fputs("\",\"", stdout);
    size_t count = creek_bench_count_parameters(result->bench);
    for (size_t i = 0; i < count; i++) {
        print_csv_text(result->bench->parameters[i].name, i == 0);
        printf("=%ld%s", result->trial->value[i], i + 1 < count ? " " : "");
    }
    putchar('"');
}

static void print_csv_result(const struct creek_bench_result *result)
{
    printf(FORMAT_VERSION ",%s,%s,%u,%u,%u,%d,", creek_chip_machine(), format_times_chip(),
           creek_boot.core_mhz, creek_boot.mesh_mhz, creek_boot.memory_mhz, creek_chip_ue_count());
    print_csv_label(result);
    printf(",%zu", result->series->count);
    for (int unit = 0; unit < CREEK_BENCH_UNITS; unit++)
        print_statistics(",%.1f", result->statistics[unit]);
    print_core_numbers(result->trial->cold ? ",cold," : ",warm,", UINT64_MAX, " ");
    print_clocks(",", result->measurement->mhz, " ");
    print_core_numbers(",", result->measurement->active_ues, " ");
    print_core_numbers(",", result->measurement->timed_ues, " ");
    putchar(',');
    if (result->ue != CREEK_BENCH_ALL_UES)
        printf("%d", creek_chip_core_of_ue(result->ue));
    puts(",,");

    for (size_t i = 0; result->raw && i < result->series->count; i++) {
        fputs(",,,,,,,", stdout);
        print_csv_label(result);
        printf(",,,,,,,,,,,,,,,,,%d,%.1f,%.1f\n", get_sample_core(result, i),
               get_operation_time(result, i, CREEK_BENCH_CYCLES),
               get_operation_time(result, i, CREEK_BENCH_NS));
    }
}

static void print_json_header(const struct creek_bench_options *)
{
    printf("{\"format\": \"creekbed-bench\", \"version\": " FORMAT_VERSION
           ", \"machine\": \"%s\", \"times_chip\": %s,\n"
           " \"core_mhz\": %u, \"mesh_mhz\": %u, \"memory_mhz\": %u",
           creek_chip_machine(), format_times_chip(), creek_boot.core_mhz, creek_boot.mesh_mhz,
           creek_boot.memory_mhz);
    print_core_numbers(", \"cores\": [", UINT64_MAX, ", ");
    puts("],\n \"results\": [");
    has_json_result = false;
}

static void print_json_text(const char *prefix, const char *text)
{
    printf("%s\"", prefix);
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || strchr("\"\\", *text))
            printf("\\u%04x", *text);
        else
            putchar(*text);
    putchar('"');
}

static void print_json_samples(const struct creek_bench_result *result)
{
    fputs(",\n   \"raw\": {\"core\": [", stdout);
    for (size_t i = 0; i < result->series->count; i++)
        printf("%s%d", i ? "," : "", get_sample_core(result, i));
    for (enum creek_bench_unit unit = 0; unit < CREEK_BENCH_UNITS; unit++) {
        printf("],\n    \"%s\": [", unit_names[unit]);
        for (size_t i = 0; i < result->series->count; i++)
            printf("%s%.1f", i ? "," : "", get_operation_time(result, i, unit));
    }
    fputs("]}", stdout);
}

static void print_json_result(const struct creek_bench_result *result)
{
    print_json_text(has_json_result ? " ,{\"benchmark\": " : "  {\"benchmark\": ",
                    result->bench->name);
    has_json_result = true;
    fputs(", \"parameters\": {", stdout);
    for (size_t i = 0; i < creek_bench_count_parameters(result->bench); i++) {
        print_json_text(i ? ", " : "", result->bench->parameters[i].name);
        printf(": %ld", result->trial->value[i]);
    }
    printf("}, \"samples\": %zu", result->series->count);
    for (int unit = 0; unit < CREEK_BENCH_UNITS; unit++) {
        printf(", \"%s\": {", unit_names[unit]);
        for (int statistic = 0; statistic < CREEK_BENCH_STATISTICS; statistic++)
            printf("%s\"%s\": %.1f", statistic ? ", " : "", statistic_names[statistic],
                   result->statistics[unit][statistic]);
        fputs("}", stdout);
    }
    printf(", \"caches\": \"%s\"", result->trial->cold ? "cold" : "warm");
    print_clocks(", \"actual_mhz\": [", result->measurement->mhz, ",");
    print_core_numbers("], \"active_cores\": [", result->measurement->active_ues, ",");
    print_core_numbers("], \"timed_cores\": [", result->measurement->timed_ues, ",");
    putchar(']');
    if (result->ue != CREEK_BENCH_ALL_UES)
        printf(", \"core\": %d", creek_chip_core_of_ue(result->ue));
    if (result->raw)
        print_json_samples(result);
    puts("}");
}

const struct creek_bench_printer creek_bench_printers[] = {
    [CREEK_BENCH_TABLE] = {print_table_header, print_table_result, ""},
    [CREEK_BENCH_CSV] = {print_csv_header, print_csv_result, ""},
    [CREEK_BENCH_JSON] = {print_json_header, print_json_result, "]}\n"},
};
