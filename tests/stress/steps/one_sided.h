/* A block of MPB space and flags, which one pair of cores uses at a time. */
#ifndef TESTS_STRESS_STEPS_ONE_SIDED_H
#define TESTS_STRESS_STEPS_ONE_SIDED_H

#include "tests/stress/steps/messages.h"

enum signal { READY, SENT, DONE, SIGNALS };

extern t_vcharp window;
extern size_t window_bytes;
extern RCCE_FLAG flags[SIGNALS][RCCE_MAXNP]; /* by the UE that sets them */

/* Generates a message. If it involves this core, opens `operation`, and returns true once the
 * sender knows that the receiver is READY, and so has unset all earlier flags. */
bool synchronise_with_peer(struct operation *operation, size_t limit);

#endif
