#include "tools/rccerun/outcome.h"

#include "tools/rccerun/backtrace.h"
#include "tools/rccerun/console.h"

#include <stdlib.h>

/* Later failures are often consequences of the first, which must stay on the screen. */
enum { MAX_REPORTS = 6 };

static char *describe_failure(const struct channel_core *core)
{
    switch (core->state) {
    case CORE_CRASHED:
        return g_strdup_printf(": %s", core->cause);
    case CORE_CORRUPTED:
        return g_strdup_printf(": its %s in the host channel was overwritten", core->cause);
    case CORE_ABORTED:
        return g_strdup_printf(" aborted the run with status %d", core->exit_status);
    default:
        return g_strdup_printf(" exited with status %d", core->exit_status);
    }
}

void outcome_report_failures(const struct launch *launch, const struct channel *channel, int first)
{
    /* Crashes are equal if their backtraces are, whatever addresses their causes name. */
    char *keys[CREEK_MAX_CORES] = {};
    for (int i = first; i < channel->failure_count; i++) {
        int ue = channel->failures[i];
        const struct channel_core *core = &channel->cores[ue];
        keys[ue] = core->state == CORE_CRASHED ? backtrace_format(launch, channel->machine, ue,
                                                                  &core->crash, UNWIND_ALL_FRAMES)
                                               : describe_failure(core);
    }

    uint64_t unreported = 0;
    for (int i = first, report_count = 0; i < channel->failure_count; i++) {
        int ue = channel->failures[i];
        if (keys[ue] == NULL)
            continue;
        g_autofree char *key = g_steal_pointer(&keys[ue]);
        uint64_t duplicates = ue_set_take_equal(keys, key);
        if (++report_count > MAX_REPORTS) {
            unreported |= duplicates | ue_get_bit(ue);
            continue;
        }
        bool has_crashed = channel->cores[ue].state == CORE_CRASHED;
        g_autofree char *description = describe_failure(&channel->cores[ue]);
        console_print_notice("UE %d (core %d)%s%s", ue, launch->block.core_of_ue[ue], description,
                             has_crashed ? key : "");
        if (duplicates != 0) {
            g_autofree char *names = ue_set_format(duplicates);
            console_print_notice("%s%s", names,
                                 has_crashed ? " failed with the same backtrace" : description);
        }
    }
    if (unreported != 0) {
        g_autofree char *names = ue_set_format(unreported);
        console_print_notice("%s failed later, with other errors", names);
    }
}

void outcome_report_locations(const struct launch *launch, const struct channel *channel)
{
    char *backtraces[CREEK_MAX_CORES] = {};
    for (int ue = 0; ue < channel->ue_count; ue++)
        if (channel->cores[ue].state == CORE_STOPPED)
            backtraces[ue] = backtrace_format(launch, channel->machine, ue,
                                              &channel->cores[ue].crash, UNWIND_PROGRAM_ONLY);
    for (int ue = 0; ue < channel->ue_count; ue++) {
        g_autofree char *backtrace = g_steal_pointer(&backtraces[ue]);
        if (backtrace == NULL)
            continue;
        g_autofree char *names =
            ue_set_format(ue_get_bit(ue) | ue_set_take_equal(backtraces, backtrace));
        console_print_notice("%s stopped%s", names, backtrace);
    }

    uint64_t booting = channel_get_ues_in_state(channel, CORE_BOOTING);
    uint64_t running = channel_get_ues_in_state(channel, CORE_RUNNING);
    g_autofree char *booting_names = ue_set_format(booting);
    g_autofree char *running_names = ue_set_format(running);
    if (booting != 0)
        console_print_notice("%s had not booted", booting_names);
    if (running != 0)
        console_print_notice("%s did not reply to the interrupt", running_names);
}

int outcome_get_status(const struct channel *channel)
{
    const struct channel_core *core = &channel->cores[channel->failures[0]];
    uint8_t status = (uint8_t)core->exit_status;
    return status != 0 || core->state == CORE_ABORTED ? status : EXIT_FAILURE;
}
