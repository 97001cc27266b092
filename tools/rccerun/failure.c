#include "tools/rccerun/failure.h"

#include "tools/rccerun/console.h"
#include "tools/rccerun/interrupt.h"

#include <signal.h>
#include <stdlib.h>

enum { PRINTABLE_MAX_BYTES = 1024 };

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    console_finish();
    /* An interrupt makes child processes fail, and is then the true cause. */
    bool has_timed_out = interrupt_get_signal() == SIGALRM;
    if (has_timed_out || interrupt_get_signal() == 0)
        console_print_notice("%s%s", has_timed_out ? "timed out: " : "",
                             g_strdelimit(message, "\r\n", ' '));
    quick_exit(has_timed_out ? STATUS_TIMEOUT : STATUS_LAUNCHER);
}

bool set_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *error = g_error_new_valist(g_quark_from_static_string("rccerun"), 0, format, arguments);
    va_end(arguments);
    return false;
}

char *make_printable(const char *text, size_t bytes)
{
    char *copy = g_utf8_make_valid(text, (gssize)MIN(bytes, PRINTABLE_MAX_BYTES));
    for (char *c = copy; *c != '\0'; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return g_strchomp(copy);
}
