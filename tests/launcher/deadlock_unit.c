/* The deadlock logic, on statuses that a real run shows only by chance. */
#include "tests/check.h"
#include "tools/rccerun/deadlock.h"
#include "tools/rccerun/process.h"

#include <unistd.h>

enum { UES = 4, SNAPSHOT_COUNT = 5000 };

static struct channel channel;
static struct deadlock_detector detector;

static void reset_channel(void)
{
    memset(&channel, 0, sizeof channel);
    memset(&detector, 0, sizeof detector);
    channel.ue_count = UES;
    for (int ue = 0; ue < UES; ue++)
        channel.cores[ue].state = CORE_RUNNING;
}

static void publish_heartbeat(int ue, uint32_t wait_for_set)
{
    channel.status[ue].wait.wait_for_set[0] = wait_for_set;
    channel.status[ue].wait.heartbeat++;
}

/* UEs 0 and 1 wait for each other; the step varies that. Returns every UE ever found deadlocked. */
static uint64_t find_over_run(void (*step)(int snapshot))
{
    reset_channel();
    uint64_t found = 0;
    for (int snapshot = 0; snapshot < SNAPSHOT_COUNT; snapshot++) {
        step(snapshot);
        found |= deadlock_find(&detector, &channel);
    }
    return found;
}

static void wait_in_cycle(int snapshot G_GNUC_UNUSED)
{
    publish_heartbeat(0, 1 << 1);
    publish_heartbeat(1, 1 << 0);
}

static void poll_rarely(int snapshot)
{
    if (snapshot % 300 == 0)
        wait_in_cycle(snapshot);
}

static void wait_for_computing_core(int snapshot)
{
    wait_in_cycle(snapshot);
    publish_heartbeat(2, 1 << 0 | 1 << 3);
}

static void wait_for_cycle(int snapshot)
{
    wait_for_computing_core(snapshot);
    publish_heartbeat(3, 1 << 1);
}

static void progress_slowly(int snapshot)
{
    /* Each sees the other's store in its next round. */
    wait_in_cycle(snapshot);
    channel.status[snapshot % 2].wait.epoch++;
}

static void end_wait(int snapshot)
{
    publish_heartbeat(0, 1 << 1);
    if (snapshot < 3)
        publish_heartbeat(1, 1 << 0);
}

static void release_and_exit(int snapshot)
{
    if (snapshot <= 1000)
        publish_heartbeat(0, 1 << 1);
    if (snapshot == 999)
        channel.ended = ue_get_bit(1);
}

static void wait_for_exited_core(int snapshot G_GNUC_UNUSED)
{
    publish_heartbeat(0, 1 << 1);
    channel.ended = ue_get_bit(1);
}

static void publish_before_boot(int snapshot)
{
    wait_in_cycle(snapshot);
    channel.cores[1].state = CORE_BOOTING;
}

static void receive_with_timer(int snapshot)
{
    wait_in_cycle(snapshot);
    channel.status[0].wait.has_interrupt_handler = true;
}

static void poll_flag_of_core_with_timer(int snapshot)
{
    receive_with_timer(snapshot);
    channel.status[1].wait.kind = CREEK_WAIT_MEMORY;
}

/* Each snapshot that shows new heartbeats has read the epoch just before that changed. */
static void tear_snapshot(int snapshot)
{
    publish_heartbeat(1, 1 << 0);
    if (snapshot % 10 == 8) {
        publish_heartbeat(0, 1 << 1);
        publish_heartbeat(0, 1 << 1);
    }
    if (snapshot % 10 == 9)
        channel.status[0].wait.epoch++;
}

static void set_wait(int ue, const char *call, enum creek_wait_kind kind, int32_t peer, int32_t tag)
{
    struct creek_wait_status *wait = &channel.status[ue].wait;
    *wait =
        (struct creek_wait_status){.peer = peer, .tag = tag, .kind = kind, .wait_for_set = {0xF}};
    g_strlcpy(wait->call, call, sizeof wait->call);
}

static void expect_report(uint64_t ues, const char *expected)
{
    int original = dup(STDERR_FILENO);
    CHECK(original >= 0);
    int capture = create_anonymous_file(NULL, 0);
    dup2(capture, STDERR_FILENO);
    deadlock_report(&channel, ues);
    dup2(original, STDERR_FILENO);
    char report[BUFSIZ] = {0};
    CHECK(pread(capture, report, sizeof report - 1, 0) > 0);
    g_assert_cmpstr(report, ==, expected);
}

static void check_wording(void)
{
    reset_channel();
    channel.ended = ue_get_bit(3);
    set_wait(0, "MPI_Recv", CREEK_WAIT_RECEIVE, 3, 5);
    set_wait(1, "MPI_Wait", CREEK_WAIT_RECEIVE, -1, -1);
    expect_report(0x3,
                  "rccerun: deadlock: UE 0 in MPI_Recv from UE 3, tag 5; UE 3 has exited\n"
                  "rccerun: deadlock: UE 1 in MPI_Wait from any UE, any tag; UE 3 has exited\n");
    set_wait(0, "MPI_Bcast", CREEK_WAIT_COLLECTIVE, 1, CREEK_NO_TAG);
    set_wait(1, "MPI_Bcast", CREEK_WAIT_COLLECTIVE, 0, CREEK_NO_TAG);
    expect_report(0x3, "rccerun: deadlock: UEs 0-1 in MPI_Bcast, waiting for each other\n");
}

int main(void)
{
    check_wording();
    CHECK_EQUAL(find_over_run(wait_in_cycle), 0x3);
    CHECK_EQUAL(find_over_run(poll_rarely), 0x3);
    CHECK_EQUAL(find_over_run(wait_for_computing_core), 0x3);
    CHECK_EQUAL(find_over_run(wait_for_cycle), 0xF);
    CHECK_EQUAL(find_over_run(wait_for_exited_core), 0x1);
    CHECK_EQUAL(find_over_run(progress_slowly), 0);
    CHECK_EQUAL(find_over_run(end_wait), 0);
    CHECK_EQUAL(find_over_run(release_and_exit), 0);
    CHECK_EQUAL(find_over_run(publish_before_boot), 0);
    CHECK_EQUAL(find_over_run(receive_with_timer), 0x3);
    CHECK_EQUAL(find_over_run(poll_flag_of_core_with_timer), 0);
    CHECK_EQUAL(find_over_run(tear_snapshot), 0);
    return 0;
}
