/* -trace: the launcher's side of abi/trace.h. docs/tracing.md describes the file and the summary.
 */
#ifndef TOOLS_RCCERUN_TRACE_H
#define TOOLS_RCCERUN_TRACE_H

#include "tools/rccerun/channel.h"

/* Before the run: patches each image, and makes sure that the file can be written. */
void trace_prepare(struct launch *launch);

/* After the run, however it ended. Reports an error and returns false if the file could not be
 * written. */
bool trace_finish(const struct launch *launch, const struct channel *channel);

#endif
