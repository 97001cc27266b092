/* The model's end of the protocol in control.h. */
#ifndef SCCMODEL_SERVER_H
#define SCCMODEL_SERVER_H

#include "tools/sccmodel/chip.h"
#include "tools/sccmodel/control.h"

/* Answers requests until the socket closes. SCC_FINISH ends the process. */
void server_serve(int socket);

/* Lets time pass, until no core runs or one faults at the latest. */
void server_run(ticks duration);

/* Replies to the current SCC_RUN with `status`, and answers requests until the next SCC_RUN. */
void server_pause(enum scc_status status);

/* Prints the final reports. */
enum scc_status server_finish(void);

#endif
