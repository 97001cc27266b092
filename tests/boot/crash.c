/* The last UE calls the function that the last argument names. */
#include "arch/machine.h"
#include "creekbed/chip.h"
#include "libc_glue/host/host.h"
#include "tests/check.h"

#include <assert.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static volatile uintptr_t zero;
static volatile int sink;

static void write_null_pointer(void)
{
    *(volatile int *)zero = 1;
}

static void call_null_pointer(void)
{
    ((void (*)(void))zero)();
    sink++;
}

static void write_code(void)
{
    *(volatile char *)((uintptr_t)write_code + zero) = 1;
}

static void read_past_heap(void)
{
    sink = ((volatile int *)sbrk(0))[0x10000];
}

static void read_past_shared_dram(void)
{
    sink = *(volatile int *)(CREEK_CHIP_SHARED_DRAM + creek_chip_shared_bytes());
}

static void divide_by_zero(void)
{
    sink = 100 / (int)zero;
}

static void execute_illegal_instruction(void)
{
    __asm__ volatile("ud2");
}

static void raise_x87_exception(void)
{
    const uint16_t trap_division_by_zero = 0x37B;
    __asm__ volatile("fldcw %0" ::"m"(trap_division_by_zero) : "memory");
    sink = (int)(1.0 / (double)zero);
    __asm__ volatile("fwait" ::: "memory"); /* QEMU looks for x87 errors only here */
}

static void overflow_stack(void)
{
    volatile char frame[100000];
    frame[0] = 1;
    if (!zero)
        overflow_stack();
    sink = (unsigned char)frame[0];
}

__attribute__((noinline)) static void use_large_frame(void)
{
    volatile char frame[12 << 20];
    frame[0] = 1;
    sink = (unsigned char)frame[0];
}

/* The frame's far end lies in mapped memory. */
static void extend_frame_into_heap(void)
{
    while (sbrk(1 << 20) != (void *)-1)
        continue;
    use_large_frame();
}

static void call_abort(void)
{
    abort();
}

static void fail_assertion(void)
{
    assert(zero == 1);
}

static void raise_signal(void)
{
    raise(SIGTERM);
}

static void report_fatal_error(void)
{
    creek_fatal("%zu of %lld %s", sizeof(int), 1LL << 40, "things");
}

static void write_bad_buffer(void)
{
    write(STDOUT_FILENO, (const void *)zero, 10);
}

/* The report must survive the flush of a stream that points nowhere. */
static void corrupt_stdio(void)
{
    stdout->_bf._base = (unsigned char *)1;
    divide_by_zero();
}

static void run_in_handler(void (*handler)(void))
{
    creek_chip_set_timer(100, handler);
    creek_chip_await_interrupt();
    sink++;
}

static void allocate_memory(void)
{
    sink = (int)(uintptr_t)malloc(1);
}

static void print_character(void)
{
    putchar('x');
    sink++;
}

static void call_exit(void)
{
    exit(256 + 7);
}

static void fault_in_handler(void)
{
    run_in_handler(write_null_pointer);
    sink++;
}

static void allocate_in_handler(void)
{
    run_in_handler(allocate_memory);
}

static void print_in_handler(void)
{
    run_in_handler(print_character);
}

static void exit_in_handler(void)
{
    run_in_handler(call_exit);
}

#define FAILURE(name) {#name, name}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } failures[] = {FAILURE(write_null_pointer),
                    FAILURE(call_null_pointer),
                    FAILURE(write_code),
                    FAILURE(read_past_heap),
                    FAILURE(read_past_shared_dram),
                    FAILURE(divide_by_zero),
                    FAILURE(execute_illegal_instruction),
                    FAILURE(raise_x87_exception),
                    FAILURE(overflow_stack),
                    FAILURE(extend_frame_into_heap),
                    FAILURE(call_abort),
                    FAILURE(fail_assertion),
                    FAILURE(raise_signal),
                    FAILURE(report_fatal_error),
                    FAILURE(write_bad_buffer),
                    FAILURE(corrupt_stdio),
                    FAILURE(fault_in_handler),
                    FAILURE(call_exit),
                    FAILURE(allocate_in_handler),
                    FAILURE(print_in_handler),
                    FAILURE(exit_in_handler)};
    if (creek_my_ue + 1 < (int)creek_boot.ue_count)
        return 0;
    printf("buffered output");
    for (size_t i = 0; i < COUNT_OF(failures); i++)
        if (strcmp(failures[i].name, argv[argc - 1]) == 0)
            failures[i].run();
    return 0;
}
