/* The core's side of abi/trace.h. The hooks cost one test each in a run that is not traced. */
#ifndef LIBC_GLUE_RECORDER_H
#define LIBC_GLUE_RECORDER_H

#include "abi/trace.h"
#include "arch/p54c/cpu.h"

/* Volatile, so that its test is not moved ahead of the stores that a peer waits for. */
extern volatile bool creek_recording;

CREEK_IN_REGISTERS void creek_record_route(uint32_t route, uint32_t bytes);
CREEK_IN_REGISTERS void creek_record_wait(uint32_t since);
CREEK_IN_REGISTERS void creek_record_mark(enum creek_trace_kind kind, const void *subject);

/* `direction` is CREEK_TRACE_SENT or CREEK_TRACE_RECEIVED. A macro, so that a run that is not
 * traced does not even fetch the arguments. */
#define CREEK_RECORD_MESSAGE(direction, channel, ue, bytes)                                        \
    (__builtin_expect(creek_recording, 0)                                                          \
         ? creek_record_route((direction) | (uint32_t)(channel) << CREEK_TRACE_CHANNEL_SHIFT |     \
                                  (uint32_t)(ue),                                                  \
                              bytes)                                                               \
         : (void)0)

/* Discards the message that was just recorded, a control message. Both ends must call this. */
void creek_record_no_message(void);

/* The time between these two counts as waiting. */
static inline uint32_t creek_begin_idle(void)
{
    return __builtin_expect(creek_recording, 0) ? (uint32_t)creek_read_cycle_counter() | 1 : 0;
}

static inline void creek_end_idle(uint32_t since)
{
    if (__builtin_expect(since != 0, 0))
        creek_record_wait(since);
}

/* A span is named after a function or a constant string, by its address. Null stands for the text
 * that was recorded last. */
static inline void creek_record_begin(const void *subject)
{
    if (creek_recording)
        creek_record_mark(CREEK_TRACE_BEGIN, subject);
}

void creek_record_text(const char text[CREEK_TRACE_TEXT_BYTES]);

static inline void creek_record_end(void)
{
    if (creek_recording)
        creek_record_mark(CREEK_TRACE_END, 0);
}

static inline void creek_record_stop(void)
{
    creek_record_mark(CREEK_TRACE_STOP, 0);
}

/* `kind` is CREEK_TRACE_DIVIDER or CREEK_TRACE_VOLTAGE. Call it after the change. */
void creek_record_tile_change(enum creek_trace_kind kind, int tile, int value);

/* For boot/traced_call.S, which reads the first three words. */
struct creek_open_call {
    uint32_t return_address, saved_register, body;
    uintptr_t stack;
    bool is_recorded;
    uint64_t start, waited;
};

/* Null if this call cannot be recorded. */
CREEK_IN_REGISTERS struct creek_open_call *
creek_record_entry(uint32_t function, uint32_t return_address, uint32_t saved_register);
CREEK_IN_REGISTERS void creek_record_return(struct creek_open_call *call);

#endif
