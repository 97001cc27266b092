/* Reports on the cores that failed or were stopped. */
#ifndef TOOLS_RCCERUN_OUTCOME_H
#define TOOLS_RCCERUN_OUTCOME_H

#include "tools/rccerun/channel.h"

/* Reports the channel's failures from index `first` on, with equal ones grouped. */
void outcome_report_failures(const struct launch *launch, const struct channel *channel, int first);

/* Reports where each core in CORE_STOPPED was, with equal backtraces grouped, and which cores did
 * not reply to the interrupt. */
void outcome_report_locations(const struct launch *launch, const struct channel *channel);

/* Returns the status that the earliest failure gives the run. There must be one. */
int outcome_get_status(const struct channel *channel);

#endif
