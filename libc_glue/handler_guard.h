/* The heap, stdio and the host's files are not reentrant, so an interrupt handler may not use them.
 */
#ifndef LIBC_GLUE_HANDLER_GUARD_H
#define LIBC_GLUE_HANDLER_GUARD_H

/* In an interrupt handler, ends the run with a message that names `facility`, and a backtrace. */
void creek_forbid_in_handler(const char *facility);

/* newlib calls these two; see newlib/patches/interrupt-handlers.patch. */
void creek_check_stdio_context(void);
void creek_begin_exit(void);

#endif
