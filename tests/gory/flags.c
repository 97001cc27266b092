#include "tests/check.h"

#include <RCCE_lib.h>

static int my_ue, left, right;

static int read_status(RCCE_FLAG flag, int ue)
{
    RCCE_FLAG_STATUS status = -1;
    CHECK_EQUAL(RCCE_flag_read(flag, &status, ue), RCCE_SUCCESS);
    return status;
}

static void inject_delay(void)
{
    for (double start = RCCE_wtime(); RCCE_wtime() - start < 50e-6;)
        RC_cache_invalidate();
}

/* More rounds than a line has flags, so that flags are used again. */
static void test_write_before_local_allocation(void)
{
    for (int round = 0; round < 40; round++) {
        RCCE_FLAG early;
        RCCE_FLAG untouched;
        if (my_ue == round % RCCE_NP)
            inject_delay();
        CHECK_EQUAL(RCCE_flag_alloc(&early), RCCE_SUCCESS);
        RCCE_flag_write(&early, RCCE_FLAG_SET, right);
        CHECK_EQUAL(RCCE_flag_alloc(&untouched), RCCE_SUCCESS);
        CHECK_EQUAL(read_status(untouched, my_ue), RCCE_FLAG_UNSET);
        CHECK_EQUAL(RCCE_wait_until(early, RCCE_FLAG_SET), RCCE_SUCCESS);
        RCCE_flag_write(&untouched, RCCE_FLAG_SET, my_ue);
        CHECK(RCCE_probe(untouched));
        CHECK_EQUAL(RCCE_flag_free(&early), RCCE_SUCCESS);
        CHECK_EQUAL(RCCE_flag_free(&untouched), RCCE_SUCCESS);
    }
}

static void test_flag_in_freed_buffer_is_unset(void)
{
    static RCCE_FLAG flags[33];
    t_vcharp all = RCCE_malloc((size_t)RCCE_BUFF_SIZE);
    CHECK(all != NULL);
    CHECK_EQUAL(RCCE_flag_alloc(flags), RCCE_ERROR_FLAG_NOT_ALLOCATED);
    RCCE_barrier(&RCCE_COMM_WORLD);
    memset((void *)(all + RCCE_BUFF_SIZE - 128), RCCE_FLAG_SET, 128);
    RCCE_free(all);
    for (size_t index = 0; index < COUNT_OF(flags); index++) {
        CHECK_EQUAL(RCCE_flag_alloc(&flags[index]), RCCE_SUCCESS);
        CHECK_EQUAL(read_status(flags[index], right), RCCE_FLAG_UNSET);
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
    RCCE_flag_write(&flags[5], RCCE_FLAG_SET, my_ue);
    for (size_t index = 0; index < COUNT_OF(flags); index++)
        CHECK_EQUAL(read_status(flags[index], my_ue), index == 5);
    all = RCCE_malloc((size_t)RCCE_BUFF_SIZE - 64);
    CHECK(all != NULL);
    RCCE_free(all);
    for (size_t index = 0; index < COUNT_OF(flags); index++)
        RCCE_flag_free(&flags[index]);
}

/* A partial line stays in the write-combine buffer. Each signalling call must drain it first. */
static void test_plain_stores_arrive(void)
{
    RCCE_FLAG stored;
    RCCE_flag_alloc(&stored);
    t_vcharp line = RCCE_malloc(32);
    volatile int *local = (volatile int *)line;
    volatile int *remote =
        (volatile int *)(RCCE_comm_buffer[right] + (line - RCCE_comm_buffer[my_ue]));

    remote[0] = my_ue + 100;
    RCCE_flag_write(&stored, RCCE_FLAG_SET, right);
    RCCE_wait_until(stored, RCCE_FLAG_SET);
    CHECK_EQUAL(local[0], left + 100);

    remote[1] = my_ue + 200;
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK_EQUAL(local[1], left + 200);

    remote[2] = my_ue + 300;
    *(volatile int *)RCCE_fool_write_combine_buffer = 1;
    do
        RC_cache_invalidate();
    while (local[2] != left + 300);

    remote[3] = my_ue + 400;
    do
        RCCE_fence();
    while (local[3] != left + 400);
}

static void test_invalid_arguments(void)
{
    RCCE_FLAG flag;
    int matches = 1;
    RCCE_flag_alloc(&flag);
    CHECK(RCCE_test_flag(flag, RCCE_FLAG_SET, &matches) == RCCE_SUCCESS && !matches);
    CHECK(RCCE_test_flag(flag, RCCE_FLAG_UNSET, &matches) == RCCE_SUCCESS && matches);
#ifdef GORY
    CHECK_EQUAL(RCCE_flag_write(&flag, 2, my_ue), RCCE_ERROR_FLAG_STATUS_UNDEFINED);
#else
    CHECK(RCCE_flag_write(&flag, 200, my_ue) == RCCE_SUCCESS && read_status(flag, my_ue) == 200);
#endif
    CHECK_EQUAL(RCCE_wait_until(flag, 256), RCCE_ERROR_FLAG_STATUS_UNDEFINED);
    CHECK_EQUAL(RCCE_flag_write(&flag, RCCE_FLAG_SET, RCCE_NP), RCCE_ERROR_ID);
    CHECK_EQUAL(RCCE_flag_write(NULL, RCCE_FLAG_SET, my_ue), RCCE_ERROR_FLAG_UNDEFINED);
    CHECK_EQUAL(RCCE_flag_read(flag, NULL, my_ue), RCCE_ERROR_VAL_UNDEFINED);
    CHECK_EQUAL(RCCE_flag_alloc(NULL), RCCE_ERROR_FLAG_UNDEFINED);
    RCCE_FLAG copy = flag;
    CHECK_EQUAL(RCCE_flag_free(&flag), RCCE_SUCCESS);
    CHECK_EQUAL(RCCE_flag_free(&flag), RCCE_ERROR_FLAG_UNDEFINED);
    CHECK_EQUAL(RCCE_flag_free(&copy), RCCE_ERROR_FLAG_UNDEFINED);
    CHECK_EQUAL(RCCE_wait_until(flag, RCCE_FLAG_SET), RCCE_ERROR_FLAG_NOT_ALLOCATED);
    flag.flag_addr = (t_vcharp)&matches;
    CHECK_EQUAL(RCCE_wait_until(flag, RCCE_FLAG_SET), RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER);
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    my_ue = RCCE_ue();
    left = (my_ue + RCCE_NP - 1) % RCCE_NP;
    right = (my_ue + 1) % RCCE_NP;
    test_write_before_local_allocation();
    test_flag_in_freed_buffer_is_unset();
    test_plain_stores_arrive();
    test_invalid_arguments();
    return RCCE_finalize();
}
