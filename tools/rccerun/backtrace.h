#ifndef TOOLS_RCCERUN_BACKTRACE_H
#define TOOLS_RCCERUN_BACKTRACE_H

#include "abi/host_channel.h"
#include "tools/common/unwind.h"
#include "tools/rccerun/machine.h"

/* Unwinds the stack of `ue` from the registers in `state`. Each frame is a line that begins with
 * its newline. */
char *backtrace_format(const struct launch *launch, const struct machine *machine, int ue,
                       const struct creek_crash *state, enum unwind_style style);

#endif
