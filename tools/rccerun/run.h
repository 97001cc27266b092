#ifndef TOOLS_RCCERUN_RUN_H
#define TOOLS_RCCERUN_RUN_H

#include "tools/rccerun/machine.h"

/* Starts `launch` on `machine`, serves it until it ends, and returns its status. */
int run_job(const struct launch *launch, const struct machine *machine);

#endif
