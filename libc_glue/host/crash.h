#ifndef LIBC_GLUE_CRASH_H
#define LIBC_GLUE_CRASH_H

#include "abi/host_channel.h"

enum { CREEK_CRASH_ESP = 4, CREEK_CRASH_EIP = 8 };

/* The status that a shell on Linux reports for each signal. */
enum {
    CREEK_STATUS_SIGNAL = 128,
    CREEK_STATUS_SIGILL = CREEK_STATUS_SIGNAL + 4,
    CREEK_STATUS_SIGTRAP = CREEK_STATUS_SIGNAL + 5,
    CREEK_STATUS_SIGABRT = CREEK_STATUS_SIGNAL + 6,
    CREEK_STATUS_SIGFPE = CREEK_STATUS_SIGNAL + 8,
    CREEK_STATUS_SIGSEGV = CREEK_STATUS_SIGNAL + 11,
};

/* Flushes the console, sends `crash` and the cause, and halts. `format` takes no floating point. */
[[noreturn]] void creek_crash(const struct creek_crash *crash, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* For an interrupt on LINT1. If the launcher raised it, sends the registers in `state` and halts.
 */
void creek_stop_if_requested(const struct creek_crash *state);

#endif
