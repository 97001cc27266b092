/* Exit, abort and crash reports: every way for a core to terminate. */
#include "libc_glue/host/crash.h"

#include "arch/address_space.h"
#include "arch/interrupts.h"
#include "arch/machine.h"
#include "arch/p54c/cpu.h"
#include "libc_glue/host/channel.h"
#include "libc_glue/host/host.h"
#include "libc_glue/host/recorder.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CAUSE_BYTES = 512 };

/* The first crash. Flushing may cause another, if the program has overwritten stdio's memory. */
static struct creek_crash first_crash;
static char cause[CAUSE_BYTES];
static bool has_crashed, has_exited;

static enum creek_exit_kind exit_kind = CREEK_EXIT_PLAIN;

[[noreturn]] static void report_crash(const struct creek_crash *crash, bool flush_files,
                                      const char *format, va_list arguments)
{
    creek_block_interrupts();
    creek_abandon_handler();
    creek_channel_discard_pending_record();
    if (!has_crashed) {
        has_crashed = true;
        first_crash = *crash;
        creek_record_stop();
        vsniprintf(cause, sizeof cause, format, arguments);
        fflush(stdout);
        fflush(flush_files ? NULL : stderr);
    }
    size_t length = strnlen(cause, sizeof cause);
    creek_echo_without_host(cause, length);
    creek_echo_without_host("\n", 1);
    creek_flush_caches();
    creek_channel_send(CREEK_RECORD_CRASH, &first_crash, sizeof first_crash, cause, length);
    creek_halt();
}

void creek_crash(const struct creek_crash *crash, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_crash(crash, false, format, arguments);
}

void creek_stop_if_requested(const struct creek_crash *state)
{
    if (has_crashed || has_exited || !creek_channel_is_stop_requested())
        return;
    creek_abandon_handler();
    creek_channel_discard_pending_record();
    creek_record_stop();
    creek_publish_unflushed_output();
    creek_flush_caches();
    creek_channel_send(CREEK_RECORD_STOPPED, state, sizeof *state, NULL, 0);
    creek_halt();
}

/* A macro, so that the registers describe a frame that is still live when the launcher unwinds. */
#define SAVE_REGISTERS(crash)                                                                      \
    __asm__ volatile(                                                                              \
        "1: movl %%ebx, 12(%0); movl %%esp, 16(%0); movl %%ebp, 20(%0)\n"                          \
        "movl %%esi, 24(%0); movl %%edi, 28(%0); movl $1b, 32(%0)" ::"a"((crash).registers)        \
        : "memory")

void creek_fatal(const char *format, ...)
{
    struct creek_crash crash = {.status = EXIT_FAILURE};
    SAVE_REGISTERS(crash);
    va_list arguments;
    va_start(arguments, format);
    report_crash(&crash, true, format, arguments);
}

/* Runs the program's SIGABRT handler, which may longjmp. The table is null before `signal`. */
static void run_abort_handler(void)
{
    _sig_func_ptr *handlers = _REENT->_sig_func;
    if (handlers && handlers[SIGABRT] != SIG_DFL)
        raise(SIGABRT);
}

void abort(void)
{
    run_abort_handler();
    struct creek_crash crash = {.status = CREEK_STATUS_SIGABRT};
    SAVE_REGISTERS(crash);
    creek_crash(&crash, "abort");
}

void __assert_func(const char *file, int line, const char *function, const char *condition)
{
    (void)function; /* the backtrace names it */
    run_abort_handler();
    struct creek_crash crash = {.status = CREEK_STATUS_SIGABRT};
    SAVE_REGISTERS(crash);
    creek_crash(&crash, "assertion failed at %s:%d: %s", file, line, condition);
}

void __assert(const char *file, int line, const char *condition)
{
    __assert_func(file, line, NULL, condition);
}

/* newlib's raise ends here when the program has no handler for the signal. */
int _kill(pid_t process, int signal)
{
    if (process != _getpid()) {
        errno = ESRCH;
        return -1;
    }
    if (signal == 0)
        return 0;
    struct creek_crash crash = {.status = CREEK_STATUS_SIGNAL + signal};
    SAVE_REGISTERS(crash);
    creek_crash(&crash, "signal %d raised", signal);
}

pid_t _getpid(void)
{
    return creek_my_ue + 1;
}

void _exit(int status)
{
    const struct creek_exit record = {status & 0xFF, exit_kind};
    creek_block_interrupts();
    has_exited = true;
    creek_record_stop();
    creek_channel_send(CREEK_RECORD_EXIT, &record, sizeof record, NULL, 0);
    creek_halt();
}

void creek_host_mark_finalized(void)
{
    exit_kind = CREEK_EXIT_FINALIZED;
}

void creek_host_abort(int status)
{
    creek_abandon_handler();
    fflush(NULL);
    exit_kind = CREEK_EXIT_ABORT;
    _exit(status);
}
