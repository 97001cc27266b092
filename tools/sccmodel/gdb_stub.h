/* The stub that gdb connects to. A core is a thread, and with several images each is a process. */
#ifndef SCCMODEL_GDB_STUB_H
#define SCCMODEL_GDB_STUB_H

#include "tools/sccmodel/debug.h"

/* Call it before each slice of modelled time. Stops the cores the first time, and if gdb asks to.
 */
void gdb_poll(void);

/* Tells gdb of `event`, and serves gdb until it resumes the cores. */
void gdb_report_stop(const struct debug_event *event);

#endif
