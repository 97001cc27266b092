/* Part of endpoint.pml: flagged lines (rcce/transport/flagged.c). There are two, and flags end at 3. In a
 * split packet (split.c) the second covers a line of the receiver's pool. */
#define LAST_FLAG   3
#define BODY      (FIRST_EXTRA + 2)
#define SPLIT     3 /* as a length */
#define LAST_LINE  (FIRST_EXTRA + (length > 1))
#define IS_PAIR    (length == SPLIT && index == LAST_LINE)
#define LONG_STATE byte flag, length, index

bool granted_before;

inline send_long() {
    if
    :: flag == LAST_FLAG ->
#ifndef KEEP_OLD_FLAGS
        write_line(FIRST_EXTRA, 0, 0);
        write_line(FIRST_EXTRA + 1, 0, 0);
#endif
        flag = 0
    :: else
    fi;
    if :: poll_header() :: skip fi;
    atomic {
        flag++;
        if
#ifdef TRUST_OLD_GRANT
        :: granted_before -> length = SPLIT
#endif
        :: SEES_GRANT -> length = SPLIT
        :: select (length : 1 .. 2)
        fi;
#ifdef TRUST_OLD_GRANT
        granted_before = length == SPLIT;
#endif
        write_mailbox(flag | length << 4, LONG)
    }
    for (index : FIRST_EXTRA .. LAST_LINE) {
#ifdef BODY_AFTER_FLAG
        write_line(index, sent, flag);
#endif
        if :: atomic { IS_PAIR -> assert(granting); write_line(BODY, sent, 0) } :: else fi;
        write_line(index, sent, flag)
    }
    atomic { index = 0; length = 0 }
}

inline receive_long() {
    atomic { load(IN); flag = COPY(IN, DATA) & 15; length = COPY(IN, DATA) >> 4; consume(IN) }
    for (index : FIRST_EXTRA .. LAST_LINE) {
        load(index);
        if :: COPY(index, CONTROL) != flag -> poll(index, POLLED(index, CONTROL) == flag) :: else fi;
        if :: IS_PAIR -> expect(BODY, NEXT_NUMBER) :: else fi;
        expect(index, NEXT_NUMBER)
    }
    atomic { index = 0; length = 0; flag = 0 }
    end_packet()
}
