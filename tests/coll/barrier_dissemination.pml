/* The barrier without a team (rcce/coll/barrier_dissemination.c). Three cores for ever run it on any
 * sequence of overlapping groups. No core may leave before the whole group has entered, or wait for
 * ever. Phases wrap at 2, not 4.
 *
 * holds:
 * fails: POLL_WITHOUT_INVALIDATING
 * fails: ONE_WORD_FOR_EACH_PAIR
 */
#define CORES 3
#define WORDS 6
#define LINES 3
#include "chip.pml"

#ifdef ONE_WORD_FOR_EACH_PAIR
#define FLAG(writer, count) (2 * writer)
#define PHASE(count)          ((count + 1) % 2)
#else
#define FLAG(writer, count) (2 * writer + count % 2)
#define PHASE(count)          ((count / 2 + 1) % 2)
#endif
#define ALL CORES /* as a partner */

chan call_queue[CORES] = [1] of { byte };
byte entry_counts[CORES * CORES]; /* how often one core has entered a barrier with another, modulo 4 */

inline run_round(to, from) {
    atomic { signal(to, FLAG(me, sent[to]), 255, PHASE(sent[to])); sent[to] = (sent[to] + 1) % 4 }
    atomic {
        poll(me, POLLED(me, FLAG(from, received[from])) == PHASE(received[from]));
        received[from] = (received[from] + 1) % 4
    }
}

#define NEXT         ((me + 1) % CORES)
#define PREVIOUS     ((me + 2) % CORES)
#define OWN_COUNT(other)  entry_counts[me * CORES + other]
#define ENTER(other) OWN_COUNT(other) = (OWN_COUNT(other) + 1) % 4
#define LEAVE(other) assert((entry_counts[other * CORES + me] - OWN_COUNT(other) & 3) <= 1)

proctype member(byte me) {
    byte sent[CORES], received[CORES], partner;
    do
    :: call_queue[me] ? partner ->
        if
        :: d_step { partner == ALL; ENTER(NEXT); ENTER(PREVIOUS) }
            run_round(NEXT, PREVIOUS);
            run_round(PREVIOUS, NEXT);
            d_step { LEAVE(NEXT); LEAVE(PREVIOUS) }
        :: d_step { partner != ALL; ENTER(partner) }
            run_round(partner, partner);
            LEAVE(partner)
        fi
    od
}

#define PAIR(one, other) d_step { \
    nfull(call_queue[one]) && nfull(call_queue[other]); call_queue[one] ! other; call_queue[other] ! one }

init {
    atomic { run member(0); run member(1); run member(2) }
    do
    :: PAIR(0, 1)
    :: PAIR(1, 2)
    :: d_step {
            nfull(call_queue[0]) && nfull(call_queue[1]) && nfull(call_queue[2]);
            call_queue[0] ! ALL; call_queue[1] ! ALL; call_queue[2] ! ALL
        }
    od
}
