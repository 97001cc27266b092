/* The atomics, in a program that holds every test-and-set register and all the shared DRAM that
 * RCCE_shmalloc gives it. */
#include <RCCE.h>

static void run_tests_with_rcce(void);
#define RUN_TESTS() run_tests_with_rcce()
#include "tests/rma/atomics.c" /* NOLINT(bugprone-suspicious-include) */

static void run_tests_with_rcce(void)
{
    enum { HALF_SHARED_BYTES = 1 << 20, STEP_BYTES = 512 };
    RCCE_init(NULL, NULL);
    volatile unsigned char *shared = RCCE_shmalloc(HALF_SHARED_BYTES);
    CHECK(shared != NULL && RCCE_shmalloc(1) == NULL);
    for (int i = 0; i < HALF_SHARED_BYTES && rank == 0; i += STEP_BYTES)
        shared[i] = 0xA5;
    RCCE_acquire_lock(rank);
    run_tests();
    RCCE_release_lock(rank);
    for (int i = 0; i < HALF_SHARED_BYTES; i += STEP_BYTES)
        CHECK_EQUAL(shared[i], 0xA5);
}
