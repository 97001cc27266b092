/* What holds when main is entered. */
#include "arch/address_space.h"
#include "arch/scc/locks.h"
#include "libc_glue/arguments.h"
#include "tests/boot/barrier.h"
#include "tests/check.h"

#include <string.h>

enum { LINUX_X87_CONTROL = 0x37F };

static volatile int initialised = 42;
static volatile int zeroed[1000];
static __thread volatile int thread_initialised __attribute__((aligned(64))) = 7;
static __thread volatile char thread_zeroed[101];
static char order[8];

__attribute__((constructor)) static void construct_last(void)
{
    order[strlen(order)] = 'b';
}

__attribute__((constructor(200))) static void construct_first(void)
{
    order[strlen(order)] = 'a';
}

static void print_at_exit(void)
{
    printf("UE %d: atexit", creek_my_ue);
}

__attribute__((destructor)) static void print_in_destructor(void)
{
    printf(", destructor");
}

static void check_variables(void)
{
    CHECK_EQUAL(initialised, 42);
    CHECK_EQUAL(thread_initialised, 7);
    for (size_t i = 0; i < COUNT_OF(zeroed); i++)
        CHECK_EQUAL(zeroed[i], 0);
    for (size_t i = 0; i < sizeof thread_zeroed; i++)
        CHECK_EQUAL(thread_zeroed[i]++, 0);
    CHECK(strcmp(order, "ab") == 0);
}

static void check_clean_chip(void)
{
    const volatile uint32_t *mpb =
        (uint32_t *)(CREEK_MPB_WINDOW + (uint32_t)get_next_core() * CREEK_MPB_STRIDE);
    creek_invalidate_mpb_lines();
    for (size_t i = 0; i < CREEK_MPB_BYTES / sizeof *mpb; i++)
        CHECK_EQUAL(mpb[i], 0);
    CHECK(creek_try_lock(get_next_core()));
    CHECK(!creek_try_lock(get_next_core()));
    for (int counter = 0; counter < CREEK_COUNTERS - 1; counter++)
        CHECK_EQUAL(creek_counter_read(counter), 0);
}

static void check_memory_is_private(void)
{
    volatile int stack[(CREEK_STACK_BYTES - 0x10000) / sizeof(int)];
    volatile int *heap = malloc(sizeof *heap);
    volatile int *pointers[] = {&initialised, zeroed, &thread_initialised, heap, stack};
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        *pointers[i] = creek_my_ue;
    barrier();
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        CHECK_EQUAL(*pointers[i], creek_my_ue);
        CHECK(creek_is_readable((const void *)pointers[i]));
    }
    CHECK(!creek_is_readable(NULL));
    CHECK(!creek_is_readable((const char *)heap + 0x1000000));
    free((void *)heap);
}

int main(int argc, char **argv)
{
    int ues = (int)creek_boot.ue_count;
    CHECK_EQUAL(argc, 3 + ues + 2);
    CHECK_EQUAL(strtol(argv[1], NULL, 10), ues);
    CHECK(strcmp(argv[argc - 2], "two words") == 0 && argv[argc - 1][0] == '\0' && !argv[argc]);
    argv[0][0] = '!';
    argv[1] = NULL;
    CHECK(creek_launch_arguments.count == argc && creek_launch_arguments.values[1]);

    uint16_t x87_control = 0;
    __asm__("fnstcw %0" : "=m"(x87_control));
    CHECK_EQUAL(x87_control, LINUX_X87_CONTROL);

    check_variables();
    check_clean_chip();
    check_memory_is_private();
    return atexit(print_at_exit);
}
