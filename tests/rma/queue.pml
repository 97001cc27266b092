/* The command queue of rcce/rma/queue.h, to a target that only computes, so that every command
 * depends on an interrupt. A command is one or two lines, each of which carries its sequence
 * number; the target negates those as its result. Every read of a ring follows an invalidation and
 * every write is a whole line or uncached, so memory is sequentially consistent.
 *
 * holds: ORIGINS=1 COMMANDS=6
 * holds: ORIGINS=2 COMMANDS=1
 * fails: ORIGINS=1 COMMANDS=3 FILL_THE_RING
 * fails: ORIGINS=2 COMMANDS=1 DOORBELL_BEFORE_COMMAND
 * fails: ORIGINS=1 COMMANDS=2 ACK_BEFORE_RESULT
 * fails: ORIGINS=2 COMMANDS=1 CLEAR_PIN_AFTER_SERVING
 */
#define RING_LINES 4
#ifdef FILL_THE_RING
#define MAX_BACKLOG RING_LINES
#else
#define MAX_BACKLOG (RING_LINES - 1)
#endif

typedef queue {
    short lines[RING_LINES + 1]; /* a command may run past the end */
    byte lengths[RING_LINES];    /* part of the header line */
    byte doorbell, ack
}
queue queues[ORIGINS];
bool pin, is_requested;

#define OWN queues[_pid]

inline wait_for_backlog(line_count) {
    do
    :: produced - retired <= line_count -> break
    :: produced - retired > line_count && OWN.ack != retired % RING_LINES ->
        ack = OWN.ack;
        do
        :: retired % RING_LINES != ack ->
            d_step {
                retired_commands++;
                line = retired % RING_LINES;
                assert(OWN.lines[line] == -retired_commands);
                assert(OWN.lines[line + OWN.lengths[line] - 1] == -retired_commands);
                retired = retired + OWN.lengths[line];
                line = 0
            }
        :: else -> break
        od
    :: produced - retired > line_count && interrupted_at <= retired ->
        d_step { interrupted_at = produced; is_requested = is_requested || !pin; pin = true }
    od
}

active [ORIGINS] proctype origin()
{
    byte command, length, line, ack, produced, retired, retired_commands, interrupted_at, limit;
    for (command : 1 .. COMMANDS) {
        if :: length = 1 :: length = 2 fi;
        limit = MAX_BACKLOG - length;
        wait_for_backlog(limit);
#ifdef DOORBELL_BEFORE_COMMAND
        OWN.doorbell = (produced + length) % RING_LINES;
#endif
        OWN.lines[produced % RING_LINES + length - 1] = command;
        d_step {
            OWN.lines[produced % RING_LINES] = command;
            OWN.lengths[produced % RING_LINES] = length
        }
        d_step { produced = produced + length; OWN.doorbell = produced % RING_LINES }
        if :: wait_for_backlog(0) :: skip fi
    }
    wait_for_backlog(0)
}

active proctype target()
{
    byte served[ORIGINS], sender, doorbell, line, length;
end:
    do
    :: atomic { is_requested -> is_requested = false }
#ifndef CLEAR_PIN_AFTER_SERVING
        pin = false;
#endif
        for (sender : 0 .. ORIGINS - 1) {
            doorbell = queues[sender].doorbell;
            do
            :: line = queues[sender].ack;
                if :: line == doorbell -> break :: else fi;
                d_step {
                    served[sender]++;
                    length = queues[sender].lengths[line];
                    assert(length != 0 && queues[sender].lines[line] == served[sender]);
                    assert(length == 0 || queues[sender].lines[line + length - 1] == served[sender])
                }
#ifdef ACK_BEFORE_RESULT
                queues[sender].ack = (line + length) % RING_LINES;
#endif
                queues[sender].lines[line] = -served[sender];
                queues[sender].lines[line + length - 1] = -served[sender];
                queues[sender].ack = (line + length) % RING_LINES
            od
        }
#ifdef CLEAR_PIN_AFTER_SERVING
        pin = false
#endif
    od
}
