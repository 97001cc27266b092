/* A stress test is a list of steps generated from a seed. Every core iterates over the whole list
 * and runs the steps that involve it, so cores are at different steps. No step needs a later one to
 * end, so the earliest unfinished step can always proceed: a deadlock is the library's fault. */
#ifndef TESTS_STRESS_STEPS_SCHEDULE_H
#define TESTS_STRESS_STEPS_SCHEDULE_H

#include "tests/check.h"

#include <RCCE.h>

#define ME  (RCCE_ue())
#define UES (RCCE_num_ues())

/* RCCE, iRCCE and MPI all return 0 on success. */
#define OK(call) CHECK_EQUAL(call, 0)

struct step {
    const char *name;
    void (*run)(void);
    int weight; /* 0 ends a table */
    int min_ue_count;
};

struct interface {
    void (*open)(void);
    const struct step *steps;
};

extern const struct interface rcce_interface, one_sided_interface, mpi_interface;

/* Point-to-point messages so far, of all cores. */
extern uint32_t message_count;

/* Takes the arguments SEED STEPS [MAX_BURST_LENGTH [COMPUTE_MICROSECONDS]]. `interfaces` ends with
 * NULL. */
int run_stress_test(int argc, char **argv, const struct interface *const *interfaces);

#endif
