/* Checks, one by one, what the runtime assumes about the chip. It uses none of the runtime's
 * message passing, which rests on these assumptions. docs/bring-up.md says what a failure means. */
#include "selftest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_UES = 48, ARRIVED = 0, RELEASED = LINE_WORDS };

static volatile uint32_t *barrier_words[MAX_UES];

bool is_first_ue(void)
{
    return creek_chip_ue() == 0;
}

bool is_last_ue(void)
{
    return creek_chip_ue() == creek_chip_ue_count() - 1;
}

int get_last_core(void)
{
    return creek_chip_core_of_ue(creek_chip_ue_count() - 1);
}

bool is_under_qemu(void)
{
    return strcmp(creek_chip_machine(), "qemu") == 0;
}

uint64_t get_deadline(void)
{
    return creek_chip_timestamp() +
           (is_under_qemu() ? 20ull * CREEK_CHIP_TIMESTAMP_HZ : CREEK_CHIP_TIMESTAMP_HZ / 20);
}

bool poll_before(uint64_t deadline)
{
    creek_chip_relax();
    return creek_chip_timestamp() < deadline;
}

volatile void *map_or_exit(uint32_t core_address, size_t bytes, enum creek_chip_cache cache)
{
    void *pointer = creek_chip_map(core_address, bytes, cache);
    if (!pointer) {
        perror("selftest: creek_chip_map");
        exit(EXIT_FAILURE);
    }
    return pointer;
}

/* A word holds the number of the barrier, doubled, plus a result. */
static bool wait_for_result(const volatile uint32_t *word, uint32_t number)
{
    while (*word / 2 != number)
        creek_chip_relax();
    return *word % 2;
}

bool reduce_results(bool result)
{
    static uint32_t number;
    number++;
    if (!is_first_ue()) {
        barrier_words[creek_chip_ue()][ARRIVED] = number * 2 + result;
        return wait_for_result(&barrier_words[creek_chip_ue()][RELEASED], number);
    }
    for (int ue = 1; ue < creek_chip_ue_count(); ue++)
        result &= wait_for_result(&barrier_words[ue][ARRIVED], number);
    for (int ue = 1; ue < creek_chip_ue_count(); ue++)
        barrier_words[ue][RELEASED] = number * 2 + result;
    return result;
}

static int overflow_stack(int depth)
{
    volatile int frame[1 << 16];
    frame[0] = depth;
    return (frame[0] >= 0 ? overflow_stack(depth + 1) : 0) + frame[0];
}

int main(int argc, char **argv)
{
    if (strcmp(argv[argc - 1], "overflow") == 0)
        return overflow_stack(0);
    bool tests_voltage = strcmp(argv[argc - 1], "voltage") == 0;
    bool reports_timings = strcmp(argv[argc - 1], "timings") == 0;
    if (creek_chip_ue_count() < 2 ||
        argc > 3 + creek_chip_ue_count() + (tests_voltage || reports_timings)) {
        if (is_first_ue())
            fputs("usage: rccerun -nue 2..48 selftest [overflow | voltage | timings]\n", stderr);
        return 2;
    }
    for (int ue = 0; ue < creek_chip_ue_count(); ue++)
        if (is_first_ue() || ue == creek_chip_ue())
            barrier_words[ue] =
                map_or_exit(CREEK_CHIP_MPB(creek_chip_core_of_ue(ue)) + CREEK_CHIP_MPB_BYTES / 2,
                            2 * LINE_BYTES, CREEK_CHIP_UNCACHED);

    if (reports_timings)
        return report_timings();

    const struct assumption *lists[] = {tests_voltage ? voltage_assumptions : memory_assumptions,
                                        tests_voltage ? NULL : register_assumptions, NULL};
    int held = 0;
    int failed = 0;
    for (size_t list = 0; lists[list]; list++)
        for (const struct assumption *assumption = lists[list]; assumption->name; assumption++) {
            bool holds = reduce_results(assumption->holds());
            held += holds;
            failed += !holds;
            if (is_first_ue())
                printf("%-6s %s\n", holds ? "ok" : "FAILED", assumption->name);
        }
    if (!is_first_ue())
        return 0;
    printf("%d held, %d failed\n", held, failed);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
