#include "rcce/bench/bench_options.h"

#include "arch/machine.h"
#include "libc_glue/host/host.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Arguments: [OPTION]... [NAME]... [PARAMETER=VALUES]... ...\n"
    "Runs the named benchmarks, or all. GROUP names every GROUP/MEMBER. Values, such as\n"
    "1,8..12,4K,1M, apply to the names just before them, or for all if there are none.\n"
    "  -format table|csv|json\n"
    "  -warmup N    calls before the timed ones\n"
    "  -samples N   timed calls\n"
    "  -caches warm|cold   cold reads 512 KiB of other data before each call\n"
    "  -cores LIST  run on these cores only, such as 0,5,40-47\n"
    "  -per-core    report each timed core separately\n"
    "  -raw         print every sample too\n"
    "  -list        show the benchmarks and their parameters\n";

__attribute__((format(printf, 1, 2))) static bool report_error(const char *format, ...)
{
    if (creek_my_ue != 0)
        return false;
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

static bool parse_number(const char **text, long *number)
{
    char *end;
    if (!isdigit((unsigned char)(*text)[**text == '-']))
        return false;
    errno = 0;
    *number = strtol(*text, &end, 10);
    long unit = *end == 'K' ? 1L << 10 : *end == 'M' ? 1L << 20 : 1;
    *text = end + (unit != 1);
    return errno == 0 && !ckd_mul(number, *number, unit);
}

size_t creek_bench_parse_values(const char *text, long values[static CREEK_BENCH_MAX_VALUES])
{
    size_t count = 0;
    do {
        long first;
        text += strspn(text, " ");
        if (!parse_number(&text, &first))
            return 0;
        long last = first;
        if (*text == '-' || strncmp(text, "..", 2) == 0) {
            text += *text == '-' ? 1 : 2;
            if (!parse_number(&text, &last))
                return 0;
        }
        if (last < first || (long long)last - first + count >= CREEK_BENCH_MAX_VALUES)
            return 0;
        for (long i = 0; i <= last - first; i++)
            values[count++] = first + i;
        text += strspn(text, " ");
    } while (*text++ == ',');
    return text[-1] == '\0' ? count : 0;
}

size_t creek_bench_count_parameters(const struct creek_bench *bench)
{
    size_t count = 0;
    while (count < CREEK_BENCH_PARAMETERS && bench->parameters[count].name)
        count++;
    return count;
}

static bool check_declaration(const struct creek_bench *bench)
{
    if (!bench->name || !bench->run || bench->mode > CREEK_BENCH_SLOWEST_CORE)
        return report_error("every benchmark needs a name, a function to run and a known mode");
    for (size_t i = 0; i < creek_bench_count_parameters(bench); i++) {
        long values[CREEK_BENCH_MAX_VALUES];
        const char *text = bench->parameters[i].values ? bench->parameters[i].values : "";
        if (creek_bench_parse_values(text, values) == 0)
            return report_error("%s needs 1 to %d integers, such as 1,8..12,4K, not '%s'",
                                bench->parameters[i].name, CREEK_BENCH_MAX_VALUES, text);
    }
    return true;
}

static bool starts_with(const char *text, const char *prefix, char next)
{
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 && text[length] == next;
}

/* Selects the `benches` that `name` names, and returns whether there are any. A null `name` selects
 * all, unless some are selected already. */
static bool select_benchmarks(struct creek_bench_options *options, const char *name,
                              const struct creek_bench *benches, size_t count)
{
    size_t previous_count = options->selected_count;
    options->selected = reallocarray(options->selected, previous_count + count, sizeof *benches);
    if (!options->selected)
        creek_fatal("bench: out of memory");
    for (const struct creek_bench *bench = benches; bench != benches + count; bench++)
        if (name ? strcmp(bench->name, name) == 0 || starts_with(bench->name, name, '/')
                 : previous_count == 0)
            options->selected[options->selected_count++] = *bench;
    return options->selected_count != previous_count;
}

/* Applies `argument`, PARAMETER=VALUES, to the benchmarks whose names came just before it. */
static bool read_values(struct creek_bench_options *options, const char *argument)
{
    if (options->group_end != options->selected_count)
        options->group_start = options->group_end;
    options->group_end = options->selected_count;
    bool matched = false;
    for (size_t index = options->group_start; index < options->group_end; index++) {
        struct creek_bench *bench = &options->selected[index];
        for (size_t i = 0; i < creek_bench_count_parameters(bench); i++)
            if (starts_with(argument, bench->parameters[i].name, '=')) {
                bench->parameters[i].values = argument + strlen(bench->parameters[i].name) + 1;
                matched = true;
            }
        if (!check_declaration(bench))
            return false;
    }
    return matched ||
           report_error("%s: no selected benchmark has that parameter; try -list", argument);
}

static bool read_count(const char *option, const char *text, long minimum, long *count)
{
    const char *end = text;
    return (parse_number(&end, count) && !*end && *count >= minimum &&
            *count <= CREEK_BENCH_MAX_SAMPLES) ||
           report_error("%s needs a number from %ld to %d, not '%s'", option, minimum,
                        CREEK_BENCH_MAX_SAMPLES, text);
}

static bool read_cores(const char *text, bool *is_idle)
{
    long cores[CREEK_BENCH_MAX_VALUES];
    size_t count = creek_bench_parse_values(text, cores);
    *is_idle = true;
    for (size_t i = 0; i < count; i++) {
        if (creek_find_ue((int)cores[i]) < 0)
            return report_error("-cores: core %ld is not part of this run", cores[i]);
        *is_idle &= cores[i] != creek_my_core;
    }
    return count != 0 ||
           report_error("-cores needs core numbers, such as 0,5,40-47, not '%s'", text);
}

static bool read_format(const char *text, enum creek_bench_format *format)
{
    static const char *const names[] = {
        [CREEK_BENCH_TABLE] = "table", [CREEK_BENCH_CSV] = "csv", [CREEK_BENCH_JSON] = "json"};
    for (*format = 0; *format <= CREEK_BENCH_JSON; ++*format)
        if (strcmp(text, names[*format]) == 0)
            return true;
    return report_error("-format needs table, csv or json, not '%s'", text);
}

static bool read_option(struct creek_bench_options *options, const char *option, const char *value)
{
    if (strcmp(option, "-warmup") == 0)
        return read_count(option, value, 0, &options->warmup);
    if (strcmp(option, "-samples") == 0)
        return read_count(option, value, 1, &options->samples);
    if (strcmp(option, "-cores") == 0)
        return read_cores(value, &options->is_idle);
    if (strcmp(option, "-format") == 0)
        return read_format(value, &options->format);
    if (strcmp(option, "-caches") != 0)
        return report_error("unknown option %s; try -help", option);
    options->cold = strcmp(value, "cold") == 0;
    return options->cold || strcmp(value, "warm") == 0 ||
           report_error("-caches needs warm or cold, not '%s'", value);
}

/* Returns whether `argument` is -help or -list. UE 0 then prints the answer. */
static bool answer_query(const char *argument, const struct creek_bench *benches, size_t count)
{
    bool is_help = strcmp(argument, "-help") == 0;
    bool is_list = strcmp(argument, "-list") == 0;
    if (is_help && creek_my_ue == 0)
        fputs(usage, stdout);
    for (size_t index = 0; is_list && creek_my_ue == 0 && index < count; index++) {
        const struct creek_bench *bench = &benches[index];
        fputs(bench->name, stdout);
        for (size_t i = 0; i < creek_bench_count_parameters(bench); i++)
            printf(" %s=%s", bench->parameters[i].name, bench->parameters[i].values);
        putchar('\n');
    }
    return is_help || is_list;
}

enum creek_bench_request creek_bench_read_options(struct creek_bench_options *options, int argc,
                                                  char **argv, const struct creek_bench *benches,
                                                  size_t count)
{
    *options =
        (struct creek_bench_options){.warmup = CREEK_BENCH_UNSET, .samples = CREEK_BENCH_UNSET};
    bool is_valid = true;
    for (size_t i = 0; i < count && is_valid; i++)
        is_valid = check_declaration(&benches[i]);
    for (int i = 1; i < argc && is_valid; i++) {
        const char *argument = argv[i] + (strncmp(argv[i], "--", 2) == 0);
        if (answer_query(argument, benches, count))
            return CREEK_BENCH_PRINT_ONLY;
        if (select_benchmarks(options, argv[i], benches, count))
            continue;
        if (strcmp(argument, "-raw") == 0) {
            options->raw = true;
        } else if (strcmp(argument, "-per-core") == 0) {
            options->per_core = true;
        } else if (argument[0] == '-') {
            is_valid = read_option(options, argument, ++i < argc ? argv[i] : "");
        } else if (strchr(argument, '=')) {
            select_benchmarks(options, NULL, benches, count);
            is_valid = read_values(options, argument);
        } else {
            is_valid = report_error("no benchmark is named %s; try -list", argument);
        }
    }
    select_benchmarks(options, NULL, benches, count);
    return is_valid ? CREEK_BENCH_RUN : CREEK_BENCH_INVALID;
}
