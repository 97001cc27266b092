#ifndef TESTS_STRESS_STEPS_INCAST_H
#define TESTS_STRESS_STEPS_INCAST_H

#include "tests/stress/steps/messages.h"

/* The keys of one incast differ only in these bits. */
#define KEY_VARIANTS 0xFU

/* Several cores send to one, which receives from ANY_SOURCE. Nothing else may match those receives.
 */
void run_incast(const struct message_operations *message_ops, int receiver);

#endif
