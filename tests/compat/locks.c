/* Each kind of lock guards a count in shared DRAM; the atomic counters need no lock. */
#include "tests/check.h"

#include <iRCCE_lib.h>

#define ROUNDS 4

enum kind { PLAIN, BACKOFF, TRY, TREE, REGISTER, KINDS };

static void acquire_lock(enum kind kind, int ue)
{
    if (kind == PLAIN)
        CHECK_EQUAL(RCCE_acquire_lock(ue), RCCE_SUCCESS);
    if (kind == BACKOFF)
        CHECK_EQUAL(RCCE_backoff_lock(ue), RCCE_SUCCESS);
    if (kind == TREE)
        CHECK_EQUAL(RCCE_acquire_treelock(&RCCE_COMM_WORLD), RCCE_SUCCESS);
    while (kind == TRY && RCCE_try_lock(ue) == RCCE_PENDING)
        continue;
    while (kind == REGISTER && (*virtual_lockaddress[ue] & 1) == 0)
        RC_cache_invalidate();
}

static void release_lock(enum kind kind, int ue)
{
    if (kind == TREE)
        CHECK_EQUAL(RCCE_release_treelock(&RCCE_COMM_WORLD), RCCE_SUCCESS);
    else if (kind == REGISTER)
        *virtual_lockaddress[ue] = 0;
    else
        CHECK_EQUAL(RCCE_release_lock(ue), RCCE_SUCCESS);
}

static void test_mutual_exclusion(enum kind kind)
{
    volatile int *count = (volatile int *)RCCE_shmalloc(sizeof *count);
    *count = 0;
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (int round = 0; round < ROUNDS; round++) {
        acquire_lock(kind, RCCE_NP - 1);
        int old = *count;
        RC_cache_invalidate(); /* yields to a competing core under QEMU */
        *count = old + 1;
        release_lock(kind, RCCE_NP - 1);
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK_EQUAL(*count, ROUNDS * RCCE_NP);
}

static void test_lock_held_across_messages(void)
{
    char data[100] = {0};
    CHECK_EQUAL(RCCE_try_lock(RCCE_IAM), RCCE_SUCCESS);
    if ((RCCE_IAM ^ 1) < RCCE_NP)
        CHECK_EQUAL((RCCE_IAM % 2 ? RCCE_recv : RCCE_send)(data, sizeof data, RCCE_IAM ^ 1), 0);
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK_EQUAL(RCCE_try_lock((RCCE_IAM + 1) % RCCE_NP), RCCE_PENDING);
}

static void test_counters(void)
{
    iRCCE_AIR *counter[95];
    for (int index = 0; index < 94; index++)
        CHECK_EQUAL(iRCCE_atomic_alloc(&counter[index]), iRCCE_SUCCESS);
    CHECK_EQUAL(iRCCE_atomic_alloc(&counter[94]), iRCCE_ERROR);
    int ticket;
    CHECK_EQUAL(iRCCE_atomic_inc(counter[0], &ticket), iRCCE_SUCCESS);
    CHECK_EQUAL(iRCCE_atomic_inc(counter[93], NULL), iRCCE_SUCCESS);
    CHECK(*(volatile int *)counter[93]->counter > 0);
    if (RCCE_IAM == 0)
        CHECK_EQUAL(iRCCE_atomic_write(counter[48], -5), iRCCE_SUCCESS);
    RCCE_allreduce((char *)&ticket, (char *)&ticket, 1, RCCE_INT, RCCE_SUM, RCCE_COMM_WORLD);
    CHECK_EQUAL(ticket, RCCE_NP * (RCCE_NP - 1) / 2);
    int value;
    CHECK(iRCCE_atomic_read(counter[93], &value) == iRCCE_SUCCESS && value == 2 * RCCE_NP);
    CHECK_EQUAL(*counter[48]->init, -5);
    CHECK_EQUAL(iRCCE_atomic_inc(NULL, &value), iRCCE_ERROR);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(RCCE_acquire_lock(RCCE_NP), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_try_lock(-1), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_release_lock(-1), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_acquire_treelock(NULL), RCCE_ERROR_COMM_UNDEFINED);
    for (enum kind kind = PLAIN; kind < KINDS; kind++)
        test_mutual_exclusion(kind);
    test_counters();
    test_lock_held_across_messages();
    RCCE_finalize();
    CHECK_EQUAL(RCCE_try_lock(RCCE_IAM), RCCE_SUCCESS);
    return 0;
}
