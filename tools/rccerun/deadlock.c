#include "tools/rccerun/deadlock.h"

#include "tools/rccerun/console.h"
#include "tools/rccerun/failure.h"
#include "tools/rccerun/ue_set.h"

static uint64_t get_wait_for_set(const struct channel *channel,
                                 const struct creek_wait_status *wait)
{
    return ((uint64_t)wait->wait_for_set[1] << 32 | wait->wait_for_set[0]) &
           channel_get_all_ues(channel);
}

/* `waits` is snapshot C, and the channel's statuses are D. */
static uint64_t find_deadlock_since(const struct deadlock_baseline *baseline,
                                    const struct creek_wait_status *waits,
                                    const struct channel *channel)
{
    uint64_t blocked = 0;
    uint64_t with_handler = 0;
    for (int ue = 0; ue < channel->ue_count; ue++) {
        if (channel->status[ue].wait.epoch == baseline->epoch[ue] &&
            waits[ue].heartbeat - baseline->heartbeat[ue] >= 2)
            blocked |= ue_get_bit(ue);
        if (waits[ue].has_interrupt_handler != 0)
            with_handler |= ue_get_bit(ue);
    }
    blocked &= baseline->running & ~channel->ended;
    with_handler &= ~baseline->ended;

    for (uint64_t before = 0; blocked != before;) {
        before = blocked;
        for (int ue = 0; ue < channel->ue_count; ue++) {
            uint64_t wait_for_set = get_wait_for_set(channel, &waits[ue]);
            /* An interrupt handler may not pass messages, but it may store to a polled word. */
            bool handler_may_end_wait = waits[ue].kind == CREEK_WAIT_MEMORY &&
                                        ((wait_for_set | ue_get_bit(ue)) & with_handler) != 0;
            if ((wait_for_set & ~(blocked | baseline->ended)) != 0 || handler_may_end_wait)
                blocked &= ~ue_get_bit(ue);
        }
    }
    return blocked;
}

uint64_t deadlock_find(struct deadlock_detector *detector, const struct channel *channel)
{
    /* This snapshot is D for the baselines, B for `next`, and then A for the one after. */
    struct deadlock_baseline *next = &detector->next;
    for (int ue = 0; ue < channel->ue_count; ue++)
        next->heartbeat[ue] = channel->status[ue].wait.heartbeat;

    uint64_t deadlocked = 0;
    detector->snapshot_count++;
    for (int level = 0; level < DEADLOCK_BASELINES; level++) {
        deadlocked |= find_deadlock_since(&detector->baselines[level], detector->previous, channel);
        if (detector->snapshot_count % (UINT64_C(4) << level) == 0)
            detector->baselines[level] = *next;
    }

    next->ended = channel->ended;
    next->running = channel_get_ues_in_state(channel, CORE_RUNNING);
    for (int ue = 0; ue < channel->ue_count; ue++) {
        next->epoch[ue] = channel->status[ue].wait.epoch;
        detector->previous[ue] = channel->status[ue].wait;
    }
    return deadlocked;
}

static bool has_peer(const struct channel *channel, int ue)
{
    return channel->status[ue].wait.peer >= 0 && channel->status[ue].wait.peer < channel->ue_count;
}

static uint64_t get_reported_peers(const struct channel *channel, int ue)
{
    return has_peer(channel, ue)
               ? ue_get_bit(channel->status[ue].wait.peer)
               : get_wait_for_set(channel, &channel->status[ue].wait) & ~ue_get_bit(ue);
}

static void append_peer(GString *text, const struct channel *channel, int ue)
{
    const struct creek_wait_status *wait = &channel->status[ue].wait;
    g_string_append(text, wait->kind == CREEK_WAIT_SEND ? " to " : " from ");
    if (has_peer(channel, ue))
        g_string_append_printf(text, "UE %d", wait->peer);
    else
        g_string_append(text, "any UE");
    if (wait->tag == -1)
        g_string_append(text, ", any tag");
    else if (wait->tag != CREEK_NO_TAG)
        g_string_append_printf(text, ", tag %d", wait->tag);
}

/* Within a collective each core waits for some neighbour in a tree, which tells the user nothing.
 * So this names, and returns, the UEs outside the call that any core inside it waits for. */
static uint64_t append_missing_members(GString *text, const struct channel *channel, int ue,
                                       uint64_t waiting)
{
    uint64_t present = 0;
    uint64_t peers = 0;
    for (int other = 0; other < channel->ue_count; other++) {
        if ((waiting & ue_get_bit(other)) != 0 &&
            strncmp(channel->status[other].wait.call, channel->status[ue].wait.call,
                    CREEK_CALL_NAME_BYTES) == 0) {
            present |= ue_get_bit(other);
            peers |= get_reported_peers(channel, other);
        }
    }
    uint64_t missing = peers & ~present;
    g_autofree char *names = missing != 0 ? ue_set_format(missing) : g_strdup("each other");
    if (peers != 0)
        g_string_append_printf(text, ", waiting for %s", names);
    return missing;
}

/* Adds to `peers` the UEs that they wait for in collectives, transitively. The members of one
 * collective, such as a multicast's sender and receivers, may be in calls with different names. */
static uint64_t follow_collective_waits(const struct channel *channel, uint64_t peers,
                                        uint64_t waiting)
{
    for (uint64_t previous = 0; peers != previous;) {
        previous = peers;
        for (int ue = 0; ue < channel->ue_count; ue++)
            if ((peers & waiting & ue_get_bit(ue)) != 0 &&
                channel->status[ue].wait.kind == CREEK_WAIT_COLLECTIVE)
                peers |= get_reported_peers(channel, ue);
    }
    return peers;
}

static char *describe_wait(const struct channel *channel, int ue, uint64_t waiting)
{
    const struct creek_wait_status *wait = &channel->status[ue].wait;
    g_autofree char *call = make_printable(wait->call, strnlen(wait->call, sizeof wait->call));
    GString *text = g_string_new(call);
    uint64_t peers = get_reported_peers(channel, ue);
    bool ends_with_peers = true;
    if (wait->kind == CREEK_WAIT_SEND || wait->kind == CREEK_WAIT_RECEIVE) {
        append_peer(text, channel, ue);
        ends_with_peers = has_peer(channel, ue) && wait->tag == CREEK_NO_TAG;
    } else {
        uint64_t missing = append_missing_members(text, channel, ue, waiting);
        peers = follow_collective_waits(channel, missing, waiting);
    }

    uint64_t exited = peers & channel->ended;
    if (exited != 0) {
        g_autofree char *names = ue_set_format(exited);
        if (ends_with_peers && exited == peers)
            g_string_append_printf(text, ", which %s exited", ue_set_conjugate_have(exited));
        else
            g_string_append_printf(text, "; %s %s exited", names, ue_set_conjugate_have(exited));
    }
    return g_string_free(text, FALSE);
}

void deadlock_report(const struct channel *channel, uint64_t ues)
{
    char *waits[CREEK_MAX_CORES] = {0};
    for (int ue = 0; ue < channel->ue_count; ue++)
        if ((ues & ue_get_bit(ue)) != 0)
            waits[ue] = describe_wait(channel, ue, ues);

    for (int ue = 0; ue < channel->ue_count; ue++) {
        if (waits[ue] == NULL)
            continue;
        g_autofree char *wait = g_steal_pointer(&waits[ue]);
        g_autofree char *names = ue_set_format(ue_get_bit(ue) | ue_set_take_equal(waits, wait));
        console_print_notice("deadlock: %s in %s", names, wait);
    }
}
