/* Scenarios for trace_test.sh. Usage: traced SCENARIO */
#include "tests/check.h"

#include <creekbed/chip.h>
#include <creekbed/kernel.h>
#include <creekbed/trace.h>
#include <iRCCE.h>
#include <setjmp.h>
#include <string.h>
#include <unistd.h>

static char data[20000];

/* UE 0 sends one packet of each form to UE 1, which answers them all inside one wait. */
static void exchange_messages(int ue)
{
    static const size_t sizes[] = {0, 8, 500, sizeof data};
    iRCCE_SEND_REQUEST sends[COUNT_OF(sizes)];
    iRCCE_RECV_REQUEST receives[COUNT_OF(sizes)];
    iRCCE_init();
    for (size_t i = 0; i < COUNT_OF(sizes) && ue < 2; i++)
        CHECK_EQUAL((ue == 0 ? RCCE_send : RCCE_recv)(data, sizes[i], 1 - ue), RCCE_SUCCESS);
    for (size_t i = 1; i < COUNT_OF(sizes) && ue == 0; i++)
        iRCCE_irecv(data, (ssize_t)sizes[i], 1, &receives[i]);
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (size_t i = 1; i < COUNT_OF(sizes) && ue == 1; i++)
        iRCCE_isend(data, (ssize_t)sizes[i], 0, &sends[i]);
    iRCCE_isend_wait(NULL);
    iRCCE_irecv_wait(NULL);
}

static void record_names(int ue)
{
    char name[400];
    creek_trace_begin("a \"quote\", a \\ and a\nnewline");
    snprintf(name, sizeof name, "made by UE %d: \xc3\xa9 \xff </script>", ue);
    creek_trace_begin(name);
    memset(name, 'x', sizeof name - 1);
    name[sizeof name - 1] = '\0';
    creek_trace_begin(name);
    creek_trace_end();
    creek_trace_end();
    creek_trace_begin(NULL);
    creek_trace_end();
    creek_trace_end();
    creek_trace_end();
    creek_trace_begin("never ended");
}

static void compute_for(uint64_t microseconds)
{
    uint64_t end = creek_chip_timestamp() + microseconds * (CREEK_CHIP_TIMESTAMP_HZ / 1000000);
    while (creek_chip_timestamp() < end)
        creek_chip_relax();
}

/* Two milliseconds in which UE 0 computes and the others wait. */
static void compute_unevenly(int ue)
{
    if (ue == 0)
        compute_for(2000);
    RCCE_barrier(&RCCE_COMM_WORLD);
}

static void compute_item(size_t)
{
    compute_for(1000);
}

static void run_kernel(int)
{
    creek_kernel_run(&(struct creek_kernel){.function = CREEK_KERNEL(compute_item)}, 4, NULL);
}

/* Each span is named after the common clock's reading, while the tile changes its frequency. */
static void change_frequencies(int ue)
{
    static const int dividers[] = {16, 4, 9};
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (int step = 0; step < 60; step++) {
        char name[16];
        int granted;
        if (ue == 0 && step % 20 == 7)
            RCCE_set_frequency_divider(dividers[step / 20], &granted);
        creek_trace_begin("reading");
        double now = RCCE_wtime();
        creek_trace_end();
        snprintf(name, sizeof name, "%ld", (long)(now * 1e9));
        creek_trace_begin(name);
        creek_trace_end();
        usleep(100);
    }
}

static void overflow_buffer(int ue)
{
    for (int call = 0; call < 1000 && ue == 1; call++)
        RCCE_num_ues();
}

static void cause_deadlock(int ue)
{
    RCCE_send(data, 8, 1 - ue);
}

static void cause_crash(int ue)
{
    creek_trace_begin("unfinished");
    if (ue == 0)
        RCCE_send((char *)16, 100, 1);
    else
        RCCE_recv(data, 100, 0);
}

static void sleep_forever(int)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
    creek_trace_begin("sleep");
    for (;;)
        sleep(1000);
}

static jmp_buf jump_target;

static int jump_out(int ue, void *)
{
    longjmp(jump_target, ue + 1);
}

/* Leaves more calls by longjmp than the recorder can hold open. */
static void leave_by_longjmp(int)
{
    static RCCE_COMM comm;
    for (volatile int jump = 0; jump < 40; jump++)
        if (setjmp(jump_target) == 0)
            RCCE_comm_split(jump_out, NULL, &comm);
}

static volatile int tick_count;

static void handle_tick(void)
{
    creek_trace_begin("tick");
    tick_count += RCCE_ue() >= 0;
    creek_trace_end();
}

static void take_timer_interrupts(int ue)
{
    CHECK_EQUAL(creek_chip_set_timer(50, handle_tick), 0);
    for (int call = 0; call < 3000 || tick_count < 3; call++)
        CHECK_EQUAL(RCCE_ue(), ue);
    CHECK_EQUAL(creek_chip_set_timer(50, NULL), 0);
    printf("%d\n", tick_count);
}

static void handle_slowly(void)
{
    compute_for(1000);
}

/* UE 1 is halted for about 3 ms, until UE 0 wakes from its sleep and interrupts it. */
static void interrupt_halted_core(int ue)
{
    uint32_t state = creek_chip_block_interrupts();
    if (ue == 1) {
        creek_chip_on_interrupt(handle_slowly);
        state = creek_chip_block_interrupts();
    }
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (ue == 0) {
        usleep(3000);
        creek_chip_interrupt(creek_chip_core_of_ue(1));
    } else {
        CHECK_EQUAL(creek_chip_await_interrupt(), 0);
    }
    creek_chip_restore_interrupts(state);
}

/* Only the first voltage domain changes: to 200 MHz at 0.8 V, then to 800 MHz at 1.1 V. */
static void change_voltage(int ue)
{
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (int divider = 8; divider >= 2 && ue == 0; divider /= 4) {
        RCCE_REQUEST request;
        CHECK_EQUAL(RCCE_iset_power(divider, &request, NULL, NULL), RCCE_SUCCESS);
        CHECK_EQUAL(RCCE_wait_power(&request), RCCE_SUCCESS);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(int ue);
    } scenarios[] = {{"messages", exchange_messages},
                     {"names", record_names},
                     {"imbalance", compute_unevenly},
                     {"kernel", run_kernel},
                     {"overflow", overflow_buffer},
                     {"frequencies", change_frequencies},
                     {"deadlock", cause_deadlock},
                     {"crash", cause_crash},
                     {"spin", sleep_forever},
                     {"jumps", leave_by_longjmp},
                     {"interrupts", take_timer_interrupts},
                     {"halt", interrupt_halted_core},
                     {"voltage", change_voltage}};
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(argc, 2);
    size_t scenario = 0;
    while (strcmp(scenarios[scenario].name, argv[1]) != 0)
        CHECK(++scenario < COUNT_OF(scenarios));
    scenarios[scenario].run(RCCE_ue());
    RCCE_finalize();
    return 0;
}
