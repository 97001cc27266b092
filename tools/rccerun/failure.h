/* How rccerun ends when the program's own status does not apply. Parsers report through GError,
 * so that they can be fuzzed; everything else calls fail. */
#ifndef TOOLS_RCCERUN_FAILURE_H
#define TOOLS_RCCERUN_FAILURE_H

#include <glib.h>

enum {
    STATUS_MODEL_FINDING = 122,
    STATUS_DEADLOCK = 123,
    STATUS_TIMEOUT = 124,
    STATUS_LAUNCHER = 125,
    STATUS_SIGNAL_BASE = 128,
};

/* Prints one line and ends rccerun with STATUS_LAUNCHER, through quick_exit. */
[[noreturn]] void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Sets `error` and returns false. */
bool set_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns a short copy of the untrusted `text` that is safe to show on a terminal. */
char *make_printable(const char *text, size_t bytes);

#endif
