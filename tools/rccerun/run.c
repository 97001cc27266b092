#include "tools/rccerun/run.h"

#include "tools/rccerun/console.h"
#include "tools/rccerun/deadlock.h"
#include "tools/rccerun/debugger.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/interrupt.h"
#include "tools/rccerun/outcome.h"
#include "tools/rccerun/trace.h"

#include <errno.h>
#include <math.h>
#include <signal.h>

static constexpr double BOARD_BOOT_SECONDS = 30;
/* The time that cores get to write their caches back and reply to the NMI. */
static constexpr double NMI_GRACE_PERIODS = 5;

struct job {
    const struct launch *launch;
    const struct machine *machine;
    struct channel *channel;
    struct deadlock_detector detector;
    uint64_t deadlocked;
    double shutdown_deadline; /* on the machine's clock, once a core has failed */
    double boot_deadline;
    int reported_failure_count;
    bool has_timed_out;
};

static void report_failures(struct job *job)
{
    outcome_report_failures(job->launch, job->channel, job->reported_failure_count);
    job->reported_failure_count = job->channel->failure_count;
}

/* Under gdb a failure or deadlock does not end the run: it stops the cores for inspection. */
static bool is_finished_under_gdb(struct job *job, uint64_t previously_deadlocked)
{
    struct channel *channel = job->channel;
    uint64_t all_ues = channel_get_all_ues(channel);
    if (channel_get_ues_in_state(channel, CORE_EXITED) == all_ues)
        return true;

    bool is_first_failure = job->reported_failure_count == 0 && channel->failure_count > 0;
    bool is_new_deadlock = job->deadlocked != previously_deadlocked &&
                           channel->failure_count == 0 &&
                           (channel->ended | job->deadlocked) == all_ues;
    if (is_first_failure || is_new_deadlock)
        channel_finish_output(channel);
    report_failures(job);
    if (is_new_deadlock)
        deadlock_report(channel, job->deadlocked);
    if (is_first_failure || is_new_deadlock)
        debugger_interrupt();
    return false;
}

static bool is_finished(struct job *job)
{
    const struct channel *channel = job->channel;
    uint64_t all_ues = channel_get_all_ues(channel);
    if (interrupt_get_signal() != 0 || console_get_error() != 0)
        return true;
    uint64_t previously_deadlocked = job->deadlocked;
    job->deadlocked |= deadlock_find(&job->detector, channel);
    if (job->launch->options->gdb)
        return is_finished_under_gdb(job, previously_deadlocked);

    if (channel->ended == all_ues)
        return true;
    if (!channel->has_fatal_failure && job->deadlocked == 0)
        return false;
    /* The other cores get a grace period to print their own message, or to join the deadlock. */
    double now = job->machine->get_seconds();
    job->shutdown_deadline = MIN(job->shutdown_deadline, now + job->machine->grace_seconds);
    return now >= job->shutdown_deadline || (channel->ended | job->deadlocked) == all_ues;
}

/* A misconfigured board gives no other sign. */
static void report_unbooted_cores(struct job *job)
{
    uint64_t booting = channel_get_ues_in_state(job->channel, CORE_BOOTING);
    if (booting == 0 || job->machine->get_seconds() < job->boot_deadline)
        return;
    job->boot_deadline = INFINITY;
    g_autofree char *names = ue_set_format(booting);
    console_print_notice("%s %s not started; is the board initialised, and -board right?", names,
                         ue_set_conjugate_have(booting));
}

static void collect_backtraces(struct job *job)
{
    const struct machine *machine = job->machine;
    channel_stop_cores(job->channel);
    double deadline = machine->get_seconds() + NMI_GRACE_PERIODS * machine->grace_seconds;
    while (channel_get_ues_in_state(job->channel, CORE_RUNNING) != 0 &&
           machine->get_seconds() < deadline && machine->advance(false))
        channel_poll(job->channel);
}

static void report_timeout(const struct job *job)
{
    const struct channel *channel = job->channel;
    uint64_t running = (channel_get_all_ues(channel) & ~channel->ended) |
                       channel_get_ues_in_state(channel, CORE_STOPPED);
    g_autofree char *names = ue_set_format(running);
    console_print_notice("timed out after %g s, with %s still %s",
                         job->launch->options->timeout_seconds, running != 0 ? names : "output",
                         running != 0 ? "running" : "being written");
    if (channel->is_stopping)
        outcome_report_locations(job->launch, channel);
}

/* Prints why the run ended and which cores that stops. Returns the run's status. */
static int report_outcome(struct job *job)
{
    const struct channel *channel = job->channel;
    bool is_debugged = job->launch->options->gdb;
    uint64_t unreported = channel_get_all_ues(channel) & ~channel->ended;
    int status = 0;
    report_failures(job);
    if (job->deadlocked != 0 && !channel->has_fatal_failure && !is_debugged) {
        deadlock_report(channel, job->deadlocked);
        unreported &= ~job->deadlocked;
        status = STATUS_DEADLOCK;
    } else if (job->has_timed_out) {
        report_timeout(job);
        unreported = 0;
        status = STATUS_TIMEOUT;
    } else if (console_get_error() != 0) {
        console_print_notice("cannot write the program's output: %s",
                             g_strerror(console_get_error()));
        status = console_get_error() == EPIPE ? STATUS_SIGNAL_BASE + SIGPIPE : STATUS_LAUNCHER;
    }
    if (unreported != 0 && !is_debugged) {
        g_autofree char *names = ue_set_format(unreported);
        console_print_notice("stopped %s, which had not exited", names);
    }
    return channel->failure_count > 0 ? outcome_get_status(channel) ?: status : status;
}

int run_job(const struct launch *launch, const struct machine *machine)
{
    machine->start(launch);
    struct job job = {.launch = launch,
                      .machine = machine,
                      .channel = channel_new(machine, &launch->block),
                      .shutdown_deadline = INFINITY};
    job.boot_deadline =
        machine == &board_machine ? machine->get_seconds() + BOARD_BOOT_SECONDS : INFINITY;
    bool is_machine_running = true;
    for (bool is_busy = true; (is_machine_running = machine->advance(is_busy));) {
        is_busy = channel_poll(job.channel);
        report_unbooted_cores(&job);
        if (is_finished(&job))
            break;
    }
    channel_poll(job.channel);
    bool has_other_cause = job.channel->has_fatal_failure || job.deadlocked != 0;
    if (interrupt_get_signal() == SIGALRM && !has_other_cause && is_machine_running &&
        !launch->options->gdb)
        collect_backtraces(&job);
    channel_finish_output(job.channel);
    job.has_timed_out =
        interrupt_get_signal() == SIGALRM && (!has_other_cause || launch->options->gdb);
    int status = report_outcome(&job);
    if (launch->options->trace_path != NULL && !trace_finish(launch, job.channel) && status == 0)
        status = STATUS_LAUNCHER;

    int machine_status = machine->stop(status);
    channel_free(job.channel);
    return status != 0 ? status : machine_status;
}
