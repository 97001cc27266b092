/* All output of rccerun during a run.
 *
 * The cores' text comes out in the order in which it was written, with one exception that keeps
 * lines whole. After a core writes part of a line, the other cores' text is queued until that core
 * writes again. If the core has not communicated meanwhile, nothing can have been ordered between
 * its two writes, so its second write goes first. */
#ifndef TOOLS_RCCERUN_CONSOLE_H
#define TOOLS_RCCERUN_CONSOLE_H

#include <glib.h>
#include <stdint.h>

enum console_stream { CONSOLE_STDOUT, CONSOLE_STDERR, CONSOLE_STREAMS };

void console_configure(bool tags_lines);

/* struct creek_output describes `sync_epoch`. */
void console_write(int core, enum console_stream stream, uint32_t sync_epoch, const char *text,
                   size_t bytes);

/* Stops waiting for the rest of the line of `core`, which is blocked or has ended. */
void console_release(int core);

/* Writes the text that is ready. `seconds` is the machine's clock, which bounds the queueing. */
void console_flush(double seconds);

/* Writes all text, queued or not. */
void console_finish(void);

/* Prints a line of rccerun's own on stderr. */
void console_print_notice(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints a child process's `text` on stderr. */
void console_relay(const char *text);

/* Shows `text` on a terminal until the next output replaces it. */
void console_show_progress(const char *text);

/* Returns the errno of the first write that failed, or 0. */
int console_get_error(void);

#endif
