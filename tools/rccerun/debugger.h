/* gdb, connected to the stub of QEMU or of the model. */
#ifndef TOOLS_RCCERUN_DEBUGGER_H
#define TOOLS_RCCERUN_DEBUGGER_H

#include "tools/rccerun/launch.h"

/* Returns the stub's end of gdb's connection. */
int debugger_start(const struct launch *launch);
bool debugger_running(void);

/* Stops the cores and returns gdb to its prompt, as Ctrl-C would. */
void debugger_interrupt(void);

/* Call it before ending the machine. After a timeout it stops the cores, and gives a script
 * a few seconds to finish. It calls the machine's `advance` meanwhile. */
void debugger_stop_cores(bool (*advance)(bool is_busy));

/* Once the machine has ended: tells gdb that the program has exited with `status`, and waits for
 * gdb to exit. Returns a status for the run if gdb failed, else 0. */
int debugger_finish(int status);

#endif
