/* Cores that compute while they keep a sender's MPB buffers reserved. The sender's other messages
 * must find another route, and the launcher must not report their slow progress as a deadlock. */
#ifndef TESTS_STRESS_STEPS_CONTENTION_H
#define TESTS_STRESS_STEPS_CONTENTION_H

#include "tests/stress/steps/schedule.h"

extern const struct step contention_steps[];
extern int max_compute_microseconds;

#endif
