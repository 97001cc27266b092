#include "tools/rccerun/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number)
{
    if (caught_signal == 0)
        caught_signal = number;
    alarm(1);
}

static void reraise_signal(void)
{
    if (caught_signal == 0 || caught_signal == SIGALRM)
        return;
    (void)signal(caught_signal, SIG_DFL);
    (void)raise(caught_signal);
}

void interrupt_arm(double timeout_seconds)
{
    (void)atexit(reraise_signal);
    (void)at_quick_exit(reraise_signal);
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM};
    const struct sigaction action = {.sa_handler = catch_signal};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction inherited;
        sigaction(signals[i], NULL, &inherited);
        /* SIGHUP stays ignored under nohup. */
        if (signals[i] != SIGHUP || inherited.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    }

    gint64 microseconds = (gint64)(timeout_seconds * G_USEC_PER_SEC);
    const struct itimerval timer = {
        .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
    setitimer(ITIMER_REAL, &timer, NULL);
}

int interrupt_get_signal(void)
{
    return caught_signal;
}
