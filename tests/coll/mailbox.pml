/* A mailbox ring (rcce/coll/mailbox.h) of two lines on three cores, for ever, in any sequence of
 * broadcasts and allreduces. A broadcast from core 0 is relayed by core 1. Every line that is read
 * must be the expected one, and no core may wait for ever. The barrier is assumed correct. Scans and
 * relayed scatters, which reserve and write lines as a broadcast does, are not modelled.
 *
 * holds:
 * fails: POLL_WITHOUT_INVALIDATING
 * fails: OVERWRITE_UNREAD_LINES
 * fails: LEAVES_WRITE_NO_LINE
 */
#define CORES 3
#define RING_LINES 2
#define WORDS 2
#define LINES 6
#include "chip.pml"

#define MAILBOX(ue)  ((ue) * RING_LINES + count % RING_LINES)
#define PHASE       ((count / RING_LINES + 1) % 4)
#define PAYLOAD   count
#define COUNTS    (4 * RING_LINES)
#define ALLREDUCE CORES /* as a root */

chan call_queue[CORES] = [2] of { byte };
byte in_barrier; /* a bit for each core */

inline read_mailbox(ue) {
    atomic {
        poll(MAILBOX(ue), POLLED(MAILBOX(ue), 1) == PHASE);
        assert(COPY(MAILBOX(ue), 0) == PAYLOAD)
    }
}

inline write_mailbox() { write_line(MAILBOX(me), PAYLOAD, PHASE) }

proctype member(byte me) {
    byte root, count, unread;
    do
    :: atomic {
        call_queue[me] ? root;
#ifndef OVERWRITE_UNREAD_LINES
        if
        :: d_step { unread == RING_LINES; unread = 0; in_barrier = (in_barrier | 1 << me) % 7 }
            !(in_barrier & 1 << me)
        :: else
        fi
#endif
        }
        if
        :: atomic { root == me -> write_mailbox() }
        :: atomic { root == ALLREDUCE -> write_mailbox(); unread = 0 }
            read_mailbox((me + 1) % CORES);
            read_mailbox((me + 2) % CORES)
        :: else ->
            read_mailbox((root == 0 && me == 2 -> 1 : root));
#ifdef LEAVES_WRITE_NO_LINE
            if :: me == 1 -> write_mailbox() :: else fi
#else
            write_mailbox()
#endif
        fi;
        d_step { count = (count + 1) % COUNTS; unread = (unread + 1) % (RING_LINES + 1); root = 0 }
    od
}

#define ENQUEUE_ON_ALL(root) d_step { \
    nfull(call_queue[0]) && nfull(call_queue[1]) && nfull(call_queue[2]); \
    call_queue[0] ! root; call_queue[1] ! root; call_queue[2] ! root }

init {
    atomic { run member(0); run member(1); run member(2) }
    do
    :: ENQUEUE_ON_ALL(0)
    :: ENQUEUE_ON_ALL(2)
    :: ENQUEUE_ON_ALL(ALLREDUCE)
    od
}
