/* What the model's test programs need of the chip, with no messaging library in between. */
#ifndef TESTS_MODEL_CHIP_H
#define TESTS_MODEL_CHIP_H

#include "arch/address_space.h"
#include "arch/scc/locks.h"
#include "arch/scc/registers.h"
#include "tests/boot/barrier.h"
#include "tests/check.h"

#include <string.h>

enum { LINE_WORDS = CREEK_LINE_BYTES / 4, SCRATCH_LINE = 255 };

static inline volatile uint32_t *get_window_line(uint32_t window, int core, int line)
{
    return creek_locate_word(window +
                             (uint32_t)(core * CREEK_MPB_STRIDE + line * CREEK_LINE_BYTES));
}

/* MPBT and write-through. */
static inline volatile uint32_t *get_mpb_line(int core, int line)
{
    return get_window_line(CREEK_MPB_WINDOW, core, line);
}

static inline volatile uint32_t *get_uncached_mpb_line(int core, int line)
{
    return get_window_line(CREEK_MPB_UNCACHED_WINDOW, core, line);
}

/* A new mapping of one page. */
static inline volatile uint32_t *map_page(uint32_t core_address, enum creek_page_mode mode)
{
    static uint32_t next = CREEK_PROGRAM_WINDOW;
    creek_map(next, core_address, CREEK_PAGE_BYTES, mode);
    next += CREEK_PAGE_BYTES;
    return creek_locate_word(next - CREEK_PAGE_BYTES);
}

static inline void write_line(volatile uint32_t *line, uint32_t value)
{
#pragma GCC unroll 8
    for (int i = 0; i < LINE_WORDS; i++)
        line[i] = value;
}

/* Drains the write-combine buffer with a store to another line. */
static inline void drain_write_buffer(void)
{
    *get_mpb_line(creek_my_core, SCRATCH_LINE) = 1;
}

static inline uint32_t invalidate_and_read(const volatile uint32_t *word)
{
    creek_invalidate_mpb_lines();
    return *word;
}

static inline void delay_cycles(uint32_t cycles)
{
    for (uint64_t start = creek_read_cycle_counter(); creek_read_cycle_counter() - start < cycles;)
        continue;
}

struct test_case {
    const char *name;
    void (*run)(void);
};

/* Runs the case that the last argument names. */
static inline int run_case(const struct test_case *cases, size_t count, int argc, char **argv)
{
    while (count && strcmp(cases->name, argv[argc - 1]) != 0)
        cases++, count--;
    CHECK(count);
    cases->run();
    return 0;
}

#endif
