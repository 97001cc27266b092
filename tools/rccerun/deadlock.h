/* Deadlock detection by a wait-for graph, with no timeout, so that a slow core is never reported.
 *
 * Take four snapshots of the statuses, A to D; none of them is atomic. A core is blocked if its
 * epoch is the same in A and D, and its heartbeat in C is at least two past B: it has polled a
 * whole round without progress since every other blocked core began to wait. The deadlock is the
 * largest set of blocked cores whose wait-for sets hold only each other, and cores that had ended
 * by A. A core that waits on memory does not belong if a core that it waits for has an interrupt
 * handler.
 *
 * libc_glue/host/host.h states what the rule requires of the cores, and
 * tests/launcher/deadlock.pml checks it. */
#ifndef TOOLS_RCCERUN_DEADLOCK_H
#define TOOLS_RCCERUN_DEADLOCK_H

#include "tools/rccerun/channel.h"

/* The duration of a round is unknown, so there are pairs of A and B of several ages. */
#define DEADLOCK_BASELINES 20

struct deadlock_baseline {
    uint64_t running, ended;
    uint32_t epoch[CREEK_MAX_CORES];
    uint32_t heartbeat[CREEK_MAX_CORES];
};

struct deadlock_detector {
    uint64_t snapshot_count;
    struct creek_wait_status previous[CREEK_MAX_CORES];
    struct deadlock_baseline next;
    struct deadlock_baseline baselines[DEADLOCK_BASELINES];
};

/* Call after each poll, with a `detector` that began zeroed. Returns the deadlocked UEs. */
uint64_t deadlock_find(struct deadlock_detector *detector, const struct channel *channel);

/* Prints the call that each of `ues` waits in, and the UEs that it waits for. */
void deadlock_report(const struct channel *channel, uint64_t ues);

#endif
