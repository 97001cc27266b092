/* A team's barrier (rcce/coll/barrier_two_level.c), for ever, on a grid of rows {0, 1, 2} and {3, 4},
 * where core 2 has no column of its own and reads core 0's. No core may leave before all have
 * entered, or wait for ever, and what a core put in its staging buffer before must be readable after.
 *
 * holds:
 * fails: POLL_WITHOUT_INVALIDATING
 * fails: LEAVE_LINE_INCOMPLETE
 * fails: ONE_LINE_FOR_BOTH_PARITIES
 * fails: BEGIN_IN_PHASE_ZERO
 */
#define CORES 5
#define WORDS 3
#define LINES 10
#include "chip.pml"

#ifdef ONE_LINE_FOR_BOTH_PARITIES
#define PARITY 0
#define PHASE    ((count[me] - 1) % 4)
#else
#define PARITY (count[me] % 2)
#define PHASE    (count[me] / 2)
#endif
#define ROW         (me / 3)
#define COLUMN      (me % 3 % 2)
#define ROW_LINE    (2 * ROW + PARITY)
#define COLUMN_LINE (4 + 2 * COLUMN + PARITY)
#define STAGING     (8 + count[me] % 2)
#define EXTRA_MEMBER    2
#define WRITER      4

byte count[CORES]; /* of barriers entered, modulo four phases */

#define HAS_PHASE(l, index) (POLLED(l, index) == PHASE)

proctype member(byte me) {
    do
    :: atomic {
            count[me] = (count[me] + 1) % 8;
            if :: me == WRITER -> write_line(STAGING, count[me], 0) :: else fi
        }
        signal(ROW_LINE, me % 3, 255, PHASE);
        poll(ROW_LINE, HAS_PHASE(ROW_LINE, 0) && HAS_PHASE(ROW_LINE, 1) && (ROW || HAS_PHASE(ROW_LINE, 2)));
        if :: atomic { me != EXTRA_MEMBER -> signal(COLUMN_LINE, ROW, 255, PHASE) } :: else fi;
        atomic {
            poll(COLUMN_LINE, HAS_PHASE(COLUMN_LINE, 0) && HAS_PHASE(COLUMN_LINE, 1));
            d_step { for (k : 0 .. CORES - 1) { assert((count[k] - count[me] & 7) <= 1) } skip }
        }
        if
        :: atomic { me == EXTRA_MEMBER -> load(STAGING); assert(COPY(STAGING, 0) == count[me]) }
        :: else
        fi
    od
}

init {
    byte me;
    atomic {
        for (me : 0 .. CORES - 1) {
#ifdef BEGIN_IN_PHASE_ZERO
            count[me] = 7;
#else
            count[me] = 1;
#endif
            run member(me)
        }
    }
}
