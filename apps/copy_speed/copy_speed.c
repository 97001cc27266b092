/* Cycles for memcpy and memset beside plain loops over words, on memory that the caches do not
 * hold and on memory that they do.
 *
 *   rccerun -nue 1 -machine model copy_speed */
#include <creekbed/chip.h>
#include <stdio.h>
#include <string.h>

enum { MAX_BYTES = 1 << 20, OPERATIONS = 4, L2_BYTES = 256 << 10, LINE_BYTES = 32 };

typedef void operation(size_t bytes);

static _Alignas(LINE_BYTES) uint32_t from[MAX_BYTES / 4], to[MAX_BYTES / 4];
static uint32_t eviction_buffer[2 * L2_BYTES / 4];

static void copy_with_memcpy(size_t bytes)
{
    memcpy(to, from, bytes);
}

static void copy_with_loop(size_t bytes)
{
    for (size_t i = 0; i < bytes / 4; i++)
        ((volatile uint32_t *)to)[i] = from[i];
}

static void fill_with_memset(size_t bytes)
{
    memset(to, 0, bytes);
}

static void fill_with_loop(size_t bytes)
{
    for (size_t i = 0; i < bytes / 4; i++)
        ((volatile uint32_t *)to)[i] = 0;
}

static void read_lines(const volatile uint32_t *words, size_t bytes)
{
    for (size_t i = 0; i < bytes / 4; i += LINE_BYTES / 4)
        (void)words[i];
}

/* Not inline, so that one call warms the code for the next. */
__attribute__((noinline)) static unsigned long measure_cycles(operation *run, size_t bytes)
{
    uint64_t start = creek_chip_cycles();
    run(bytes);
    return (unsigned long)(creek_chip_cycles() - start);
}

static unsigned long measure_cold_cycles(operation *run, size_t bytes)
{
    run(bytes);
    read_lines(eviction_buffer, sizeof eviction_buffer);
    return measure_cycles(run, bytes);
}

static unsigned long measure_warm_cycles(operation *run, size_t bytes)
{
    read_lines(to, bytes);
    measure_cycles(run, bytes);
    return measure_cycles(run, bytes);
}

static void print_row(const char *state, unsigned long measure(operation *, size_t), size_t bytes)
{
    static operation *const operations[OPERATIONS] = {copy_with_memcpy, copy_with_loop,
                                                      fill_with_memset, fill_with_loop};
    printf("%-6s %8zu", state, bytes);
    for (int i = 0; i < OPERATIONS; i++)
        printf(" %10lu", measure(operations[i], bytes));
    printf("\n");
}

int main(void)
{
    memset(from, 1, sizeof from);
    printf("%-6s %8s %10s %10s %10s %10s\n", "caches", "bytes", "memcpy", "loop", "memset", "loop");
    for (size_t bytes = 256; bytes <= MAX_BYTES; bytes *= 16)
        print_row("cold", measure_cold_cycles, bytes);
    for (size_t bytes = 16; bytes <= 4096; bytes *= 16)
        print_row("warm", measure_warm_cycles, bytes);
    return 0;
}
