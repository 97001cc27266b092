/* A core's timeline, in its private memory at the status's trace_address.
 *
 *   1. Before the run, the launcher turns the NOPs at each public function into a call of
 *      creek_traced_call. An untraced run keeps the NOPs, and so pays one cycle a call.
 *   2. The core writes each record as one whole line, straight to DRAM. A record is therefore
 *      readable at once, however the run ends.
 *   3. After the run, the launcher reads records for as long as they carry the run's id.
 *
 * Times are the core's own cycles, since the common clock is slow to read. A clock record ties the
 * two together, and no other record is more than CREEK_TRACE_CLOCK_CYCLES from one. */
#ifndef ABI_TRACE_H
#define ABI_TRACE_H

/* NOPs before and after a function's address: space for a call, and for a short jump back to it. */
#define CREEK_TRACE_CALL_BYTES 5
#define CREEK_TRACE_JUMP_BYTES 2

#ifndef __ASSEMBLER__
#include "abi/memory_map.h"

#include <stdint.h>

#define CREEK_TRACE_CLOCK_CYCLES 0x40000u
#define CREEK_TRACE_TEXT_BYTES   24u
#define CREEK_TRACE_NAME_BYTES   240u

enum creek_trace_kind {
    CREEK_TRACE_CALL = 1,  /* has returned; may carry its last message */
    CREEK_TRACE_OPEN_CALL, /* is still in progress, and may never return */
    CREEK_TRACE_MESSAGE,   /* an earlier message of the call that began at `start` */
    CREEK_TRACE_BEGIN,     /* a span; subject: a function, a constant string, or 0 after text */
    CREEK_TRACE_END,
    CREEK_TRACE_TEXT,    /* the next piece of a span's name */
    CREEK_TRACE_CLOCK,   /* start: cycles, with an uncertainty of `waited`; end: the timestamp since
                            boot;   subject: the tile's divider */
    CREEK_TRACE_DROPPED, /* the last of a full buffer, rewritten; subject: how many events */
    CREEK_TRACE_STOP,    /* the core has exited or crashed */
    CREEK_TRACE_INTERRUPT, /* subject: enum creek_trace_event; start: its time */
    CREEK_TRACE_DIVIDER,   /* subject: a tile, and above CREEK_TRACE_TILE_BITS its new divider */
    CREEK_TRACE_VOLTAGE,   /* subject: a tile, and above CREEK_TRACE_TILE_BITS its new millivolts */
};

enum creek_trace_event {
    CREEK_TRACE_EVENT_END, /* of the innermost handler or halt */
    CREEK_TRACE_TIMER_HANDLER,
    CREEK_TRACE_CORE_HANDLER,
    CREEK_TRACE_RUNTIME_HANDLER,
    CREEK_TRACE_HALT,
    CREEK_TRACE_EVENTS
};

#define CREEK_TRACE_TILE_BITS 8

/* A message's route: a channel, a direction and the peer's UE. Each channel is ordered, so between
 * two cores the n-th send is the n-th receive. */
#define CREEK_TRACE_PEER_MASK     0x3Fu
#define CREEK_TRACE_SENT          0x40u
#define CREEK_TRACE_RECEIVED      0x80u
#define CREEK_TRACE_CHANNEL_SHIFT 8
#define CREEK_TRACE_GORY_CHANNEL  2 /* after the transport's own */
#define CREEK_TRACE_CHANNELS      3

struct creek_trace_record {
    uint32_t head; /* the kind, the route (or 0), and waited's upper bits */
    union {
        struct {
            uint32_t start, end, waited;
            uint32_t upper_bits; /* 16 more bits of start, then of end */
            uint32_t subject;
            uint32_t bytes; /* of a message sent */
        };
        char text[CREEK_TRACE_TEXT_BYTES];
    };
    uint32_t run_id;
};

#define CREEK_TRACE_KIND_MASK   0xFu
#define CREEK_TRACE_ROUTE_SHIFT 4
#define CREEK_TRACE_ROUTE_MASK  0xFFFu
#define CREEK_TRACE_UPPER_SHIFT 16

static_assert(sizeof(struct creek_trace_record) == CREEK_LINE_BYTES, "a record is one line");

#endif
#endif
