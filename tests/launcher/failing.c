/* Ways of failing. The tests find lines by the comments at their ends. */
#include "abi/host_channel.h"
#include "libc_glue/host/host.h"
#include "tests/launcher/scenario.h"

#include <assert.h>
#include <sched.h>
#include <unistd.h>

static int *volatile null_pointer;
static void (*volatile null_function)(void);

static inline __attribute__((always_inline)) void store_inlined(void)
{
    *null_pointer = ue; /* store */
}

static __attribute__((noinline)) void store_through_null(void)
{
    store_inlined(); /* inlined */
    puts("survived");
}

static void all_store(void)
{
    store_through_null(); /* outer */
    puts("survived");
}

static void last_stores(void)
{
    printf("half a line");
    if (ue == RCCE_num_ues() - 1)
        all_store();
    RCCE_barrier(&RCCE_COMM_WORLD);
}

static void call_null(void)
{
    null_function(); /* call */
    puts("survived");
}

// NOLINTNEXTLINE(misc-no-recursion)
static __attribute__((noinline)) int recurse(const volatile int *outer)
{
    volatile int frame[1024];
    frame[0] = *outer + 1;
    return frame[0] > 0 ? recurse(frame) + frame[0] : 0; /* recursion */
}

static void overflow_stack(void)
{
    recurse(&number);
}

static void call_abort(void)
{
    abort(); /* abort */
}

static void fail_assertion(void)
{
    assert(number == 7); /* assert */
}

/* UE 1 fails at once; UE 0 prints a little later; the rest never end by themselves. */
static void exit_early(void)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (ue == 1)
        exit(number);
    for (int turn = 0; turn < 50; turn++)
        sched_yield();
    usleep(300);
    if (ue == 0) {
        (void)fputs("UE 0 has a message too\n", stderr);
        exit(99);
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
}

/* UE 0 prints long after the others have exited. */
static void fail_after_finalize(void)
{
    RCCE_finalize();
    if (ue == 0) {
        usleep((useconds_t)number * 1000);
        puts("the report");
    }
    exit(3);
}

static void abort_run(void)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (ue == 1) {
        printf("aborting");
        creek_host_abort(number);
    }
    for (;;)
        sleep(1);
}

static void overwrite_channel(void)
{
    volatile uint32_t *channel = (volatile uint32_t *)CREEK_CHANNEL_BASE;
    uint32_t state = (uint32_t)number;
    size_t words = (offsetof(struct creek_channel, ring) + 2 * CREEK_RING_BYTES) / sizeof *channel;
    for (size_t i = words; i-- > 0;)
        channel[i] = check_random(&state);
}

static void halt_core(void)
{
    __asm__ volatile("cli; hlt");
}

static void cause_triple_fault(void)
{
    static const uint16_t no_table[3];
    __asm__ volatile("lidt %0; int3" : : "m"(no_table));
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {{"all_store", all_store},
                                                {"last_stores", last_stores},
                                                {"call_null", call_null},
                                                {"overflow", overflow_stack},
                                                {"abort", call_abort},
                                                {"assert", fail_assertion},
                                                {"after_finalize", fail_after_finalize},
                                                {"abort_run", abort_run},
                                                {"exit_early", exit_early},
                                                {"overwrite_channel", overwrite_channel},
                                                {"halt", halt_core},
                                                {"triple_fault", cause_triple_fault}};
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
