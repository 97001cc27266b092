/* Part of endpoint.pml: streams (rcce/transport/stream_send.c). The ring has two chunks of two lines,
 * a credit is one chunk, a stream is up to two passes long, and flags wrap at 5. A chunk's payload is
 * its flag. A stream with no chunks is a bulk packet (bulk.c), which here fills one line. */
#define RING       2
#define FLAGS       5
#define EPOCH_FLAGS   4
#define REMOTE     8 /* in a flag */
#define TAIL(g)    (FIRST_EXTRA + (g) % RING)
#define BODY(g)   (TAIL(g) + (remote -> 2 * RING : RING))
#define IS_LAST    (index == chunks - 1)
#define IS_TAIL    (index == 0)
#define LONG_STATE byte flag, chunks, index, reset_count, epoch_remaining, remote

/* A collective puts data over the ring, which looks like the next flags. */
inline put_over_ring() {
    write_line(TAIL(0), CONSUMED, flag);
    write_line(TAIL(1), CONSUMED, (flag + 1) % FLAGS);
#ifndef TRUST_POOL_AFTER_COLLECTIVE
    reset_count = 0
#endif
}

inline open_stream() {
    atomic {
        if :: put_over_ring() :: skip fi;
        select (chunks : 1 .. 2 * RING);
#ifndef KEEP_OLD_FLAGS
        if :: chunks > epoch_remaining -> epoch_remaining = EPOCH_FLAGS; reset_count = 0 :: else fi;
        epoch_remaining = epoch_remaining - chunks;
#endif
        do
        :: reset_count < chunks && reset_count < RING -> combine(TAIL(reset_count), CONTROL, (flag + FLAGS - 1) % FLAGS); reset_count++
        :: else -> break
        od;
        write_mailbox(flag | chunks << 4, LONG)
    }
}

/* Its data looks like the next flag. */
inline send_bulk() {
#ifdef MAILBOX_BEFORE_LINES
    write_mailbox(0, LONG);
    write_line(TAIL(RING - 1), sent, 0)
#else
    write_line(TAIL(RING - 1), sent + STEP & SEQUENCE, (flag + RING - 1) % FLAGS);
    atomic {
#ifndef TRUST_POOL_AFTER_BULK
        reset_count = (reset_count < RING -> reset_count : RING - 1);
#endif
        write_mailbox(0, LONG)
    }
#endif
}

inline send_chunks() {
    open_stream();
    for (index : 0 .. chunks - 1) {
        if
        :: index >= RING ->
            wait_until(HAS_ACKED(sent));
            sent = sent + STEP & SEQUENCE;
            if :: IS_LAST -> signal(OUT, CONTROL, SEQUENCE, sent) :: else fi
        :: IS_TAIL && !IS_LAST -> poll_header()
        :: else
        fi;
        atomic {
            if :: SEES_GRANT && !IS_TAIL -> remote = REMOTE :: remote = 0 fi;
            assert(!remote || granting);
            write_line(BODY(index), flag, 0)
        }
        atomic { write_line(TAIL(index), flag, flag | remote); flag = (flag + 1) % FLAGS; remote = 0 }
    }
    if :: chunks > RING -> wait_until(HAS_ACKED(sent)) :: else fi;
    atomic { index = 0; chunks = 0 }
}

inline send_long() { if :: send_bulk() :: send_chunks() fi }

#define IS_DUE(found) ((found) == flag || !IS_TAIL && (found) == (flag | REMOTE))

inline receive_long() {
    atomic {
        load(IN); flag = COPY(IN, DATA) & 15; chunks = COPY(IN, DATA) >> 4; consume(IN);
        if :: granting = GRANT; ack_pending = ack_pending | GRANT; send_ack() :: skip fi
    }
    if :: chunks == 0 -> expect(TAIL(RING - 1), NEXT_NUMBER) :: else fi;
    for (index : 0 .. chunks - 1) {
        atomic {
#ifdef KEEP_LINES_OF_LAST_PASS
            IS_DUE(POLLED(TAIL(index), CONTROL)); fetch(TAIL(index));
#else
            poll(TAIL(index), IS_DUE(POLLED(TAIL(index), CONTROL)));
#endif
            remote = COPY(TAIL(index), CONTROL) & REMOTE
        }
        expect(BODY(index), flag);
        atomic {
            remote = 0;
            expect(TAIL(index), flag);
            flag = (flag + 1) % FLAGS;
            if
            :: index + RING < chunks ->
                ack_pending = NEXT_NUMBER | granting;
                send_ack()
            :: else
            fi
        }
    }
    atomic {
        count_packet();
#ifndef KEEP_OLD_SEQUENCE
        last_header = last_header & ~SEQUENCE | ack_pending;
#endif
#ifdef STILL_GRANT_IN_LAST_ACK
        ack_pending = ack_pending | granting;
#endif
        send_ack();
        granting = 0; index = 0; chunks = 0; flag = 0
    }
}
