/* The background queues' reservation (rcce/coll/background.c) and negotiation (rcce/mpi/coll/task.c).
 * On two cores, two communicators each negotiate one of two queues, broadcast a line in it and
 * release it; the first does so twice. Both members must agree on one number, and a reader must find its line
 * intact, however late it is. The negotiation's allreduce is assumed correct.
 *
 * holds:
 * fails: IGNORE_OTHER_OWNER_WORDS
 * fails: ACCEPT_FIRST_PROPOSAL
 */
#define QUEUES 2
#define AT(core, number) ((core) * QUEUES + (number))
#ifdef IGNORE_OTHER_OWNER_WORDS
#define IS_IN_USE (owner[AT(me, number)] != 0)
#else
#define IS_IN_USE (owner[AT(me, number)] != 0 || \
    (last_id[AT(me, number)] != 0 && owner[AT(1 - me, number)] == last_id[AT(me, number)]))
#endif

byte owner[2 * QUEUES], last_id[2 * QUEUES], line[2 * QUEUES];
chan proposals[4] = [2] of { byte }; /* by communicator and receiver */

inline reserve() {
    do
    :: number < QUEUES && IS_IN_USE -> number++
    :: d_step { number < QUEUES && !IS_IN_USE;
                owner[AT(me, number)] = id; last_id[AT(me, number)] = id; line[AT(me, number)] = 0 }
        break
    :: number == QUEUES -> break
    od
}

inline release() { if :: number < QUEUES -> owner[AT(me, number)] = 0 :: else fi }

proctype member(byte me; byte comm) {
    byte number, other, id = comm + 1;
    do
    :: id > 3 -> break
    :: else ->
        number = 0;
        reserve();
        do
        :: proposals[2 * comm + 1 - me] ! number;
            proposals[2 * comm + me] ? other;
            if
#ifdef ACCEPT_FIRST_PROPOSAL
            :: break
#endif
            :: other == number -> break
            :: other > number -> release(); number = other; reserve()
            :: other < number
            fi
        od;
        if
        :: number < QUEUES && me == 0 -> line[AT(0, number)] = id
        :: number < QUEUES && me == 1 -> line[AT(0, number)] == id
        :: else
        fi;
        release();
        id = id + 2
    od
}

init { atomic { run member(0, 0); run member(1, 0); run member(0, 1); run member(1, 1) } }
