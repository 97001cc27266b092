/* The deadlock rule of tools/rccerun/deadlock.h never reports a core that can still proceed.
 *
 * Two cores run arbitrary programs that send, wait and exit. A third core only computes, and may
 * send at any time. A core publishes its status one word at a time, and the launcher reads it one
 * word at a time, in address order.
 *
 * holds: WITH_THIRD_CORE
 * holds: WITH_RETRIES
 * fails: ONE_HEARTBEAT
 * fails: NO_EPOCH_RECHECK
 * fails: WITH_RETRIES RETRY_KEEPS_EPOCH
 * fails: LATE_EXIT_COUNTS
 */
#define THIRD_CORE 4 /* its bit in a wait-for set */
#ifdef ONE_HEARTBEAT
#define REQUIRED_HEARTBEATS 1
#else
#define REQUIRED_HEARTBEATS 2
#endif

/* The published status. The launcher only compares the two counters with its earlier readings, so
 * each is kept as a saturating difference, which the earlier reading clears. */
bit epoch[2] = 1;
byte heartbeat[2] = 2;
byte wait_for_set[2];
bool has_exited[2];

bool has_message[2];
bool is_reported[2];

inline send_message() {
    atomic { assert(!is_reported[id]); has_message[1 - id] = true }
}

inline publish_wait() {
    if
    :: is_new_epoch ->
        atomic { epoch[id] = 1; is_new_epoch = false };
        wait_for_set[id] = senders
    :: else
    fi;
    heartbeat[id] = (heartbeat[id] < 2 -> heartbeat[id] + 1 : 2)
}

proctype core(bit id)
{
    byte senders;
    bool is_new_epoch, is_retrying;
compute:
    if
    :: send_message(); goto compute
    :: has_exited[id] = true; goto done
    :: atomic {
        if
        :: senders = 2 >> id
#ifdef WITH_THIRD_CORE
        :: senders = 2 >> id | THIRD_CORE
#endif
        fi;
#ifdef WITH_RETRIES
        /* A pending send that lacks a buffer, and falls back to DRAM after some retries. */
        if
        :: is_retrying = true
        :: skip
        fi;
#endif
        is_new_epoch = true
    }
    fi;
    do
    :: atomic { has_message[id] || (senders & THIRD_CORE) ->
        assert(!is_reported[id]);
        has_message[id] = false; senders = 0; is_retrying = false; is_new_epoch = false };
        goto compute
    :: !has_message[id] ->
        if
        :: is_retrying ->
            if
            :: send_message(); is_retrying = false; is_new_epoch = true
#ifdef RETRY_KEEPS_EPOCH
            :: skip
#else
            :: is_new_epoch = true
#endif
            fi
        :: else
        fi;
        publish_wait()
    od;
done:
    skip
}

/* Clears the core's bit in `blocked` unless `condition` holds. */
inline require(id, condition) {
    blocked = (condition -> blocked : blocked & ~(1 << id))
}

inline read_snapshot_c(id) {
    require(id, epoch[id] == 0);
    atomic { require(id, heartbeat[id] >= REQUIRED_HEARTBEATS); heartbeat[id] = 2 };
    sets[id] = (blocked >> id & 1 -> wait_for_set[id] : 0)
}

init
{
    byte sets[2], blocked = 3, ended;
    atomic { run core(0); run core(1) };

    ended = has_exited[0] | has_exited[1] << 1; /* A */
    epoch[0] = 0;
    epoch[1] = 0;
    heartbeat[0] = 0; /* B */
    heartbeat[1] = 0;
    read_snapshot_c(0);
    read_snapshot_c(1);
#ifndef NO_EPOCH_RECHECK
    require(0, epoch[0] == 0); /* D */
    require(1, epoch[1] == 0);
#endif
    atomic {
#ifdef LATE_EXIT_COUNTS
        ended = has_exited[0] | has_exited[1] << 1;
#endif
        require(0, !has_exited[0] && (sets[0] & ~(blocked | ended)) == 0);
        require(1, !has_exited[1] && (sets[1] & ~(blocked | ended)) == 0);
        require(0, (sets[0] & ~(blocked | ended)) == 0);
        is_reported[0] = blocked & 1;
        is_reported[1] = blocked >> 1;
        epoch[0] = 1; epoch[1] = 1; sets[0] = 0; sets[1] = 0; blocked = 0; ended = 0
    }
}
