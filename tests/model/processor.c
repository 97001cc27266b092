/* Instruction timings, caches' sizes, faults, and code that is written while the program runs. */
#include "arch/interrupts.h"
#include "tests/model/chip.h"

#include <math.h>

enum { ROUNDS = 200 };

/* Cycles for one round of `code`, less the loop's own one. */
#define CHECK_CYCLES(code, expected)                                                               \
    do {                                                                                           \
        uint32_t times[3];                                                                         \
        for (volatile uint32_t pass = 0; pass < 3; pass++) {                                       \
            uint32_t rounds = pass == 2 ? 2 * ROUNDS : ROUNDS;                                     \
            uint32_t start = (uint32_t)creek_read_cycle_counter();                                 \
            __asm__ volatile("1: " code "; dec %0; jnz 1b"                                         \
                             : "+D"(rounds)                                                        \
                             : "S"(operands)                                                       \
                             : "eax", "ebx", "ecx", "edx", "memory", "cc");                        \
            times[pass] = (uint32_t)creek_read_cycle_counter() - start;                            \
        }                                                                                          \
        CHECK_EQUAL((times[2] - times[1] + ROUNDS / 2) / ROUNDS - 1, expected);                    \
    } while (0)

static void timings(void)
{
    static double operands[2] = {1, 1};
    CHECK_CYCLES("inc %%eax; inc %%ebx", 1);
    CHECK_CYCLES("inc %%eax; inc %%eax; inc %%eax; nop", 3);
    CHECK_CYCLES("mov %%esi, %%ebx; nop; mov (%%ebx), %%eax; nop", 3);
    CHECK_CYCLES("addl $0, (%%esi); nop", 3);
    CHECK_CYCLES("mul %%ebx", 9);
    CHECK_CYCLES("xor %%edx, %%edx; mov $3, %%ebx; div %%ebx", 42);
    CHECK_CYCLES("mov 1(%%esi), %%eax; nop", 4);
    CHECK_CYCLES("rdtsc", 14);
    CHECK_CYCLES(".byte 0x0F, 0x0A", 1);
    CHECK_CYCLES("xchg %%eax, 8(%%esi)", 35);
    CHECK_CYCLES("lock decl 8(%%esi)", 36);
    CHECK_CYCLES("fldl (%%esi); faddl (%%esi); faddl (%%esi); fstpl 8(%%esi)", 10);
    CHECK_CYCLES("fldl (%%esi); fdivl (%%esi); fstpl 8(%%esi)", 43);
}

static uint32_t time_sweep(const volatile uint32_t *words, uint32_t bytes, uint32_t stride)
{
    uint32_t start = 0;
    for (int pass = 0; pass < 3; pass++) {
        start = (uint32_t)creek_read_cycle_counter();
        for (uint32_t index = 0; index < bytes; index += stride)
            (void)words[index / 4];
    }
    return ((uint32_t)creek_read_cycle_counter() - start) / (bytes / stride);
}

static void cache_sizes(void)
{
    static const uint32_t *words;
    words = malloc(1 << 20);
    CHECK(words);
    uint32_t l1 = time_sweep(words, 12 << 10, CREEK_LINE_BYTES);
    uint32_t l2 = time_sweep(words, 128 << 10, CREEK_LINE_BYTES);
    uint32_t dram = time_sweep(words, 1 << 20, CREEK_LINE_BYTES);
    uint32_t in_tlb = time_sweep(words, 48 * (CREEK_PAGE_BYTES + 32), CREEK_PAGE_BYTES + 32);
    uint32_t past_tlb = time_sweep(words, 192 * (CREEK_PAGE_BYTES + 32), CREEK_PAGE_BYTES + 32);
    CHECK(l1 < 6 && l2 >= l1 + 17 && l2 < 30 && dram > 95 && dram < 110);
    CHECK(in_tlb < 8 && past_tlb > 30);
}

static uint8_t code[16];

static int run_code(const char *bytes, size_t count)
{
    memcpy(code, bytes, count);
    __asm__ volatile("" ::: "memory");
    return ((int (*)(void))code)();
}

static void new_code(void)
{
    CHECK_EQUAL(run_code("\xB8\1\0\0\0\xC3", 6), 1);
    CHECK_EQUAL(run_code("\xB8\2\0\0\0\xC3", 6), 2);
    CHECK_EQUAL(run_code("\x0F\x0A\x31\xC0\xC3", 5), 0);
    CHECK_EQUAL(code[1], 0x0A);
}

static void endbr32(void)
{
    run_code("\xF3\x0F\x1E\xFB\xC3", 5);
}

static void cmov(void)
{
    run_code("\x0F\x44\xC1\xC3", 4);
}

static void mmx(void)
{
    run_code("\x0F\x77\xC3", 3);
}

static void fcomi(void)
{
    run_code("\xDB\xF1\xC3", 3);
}

/* Lowering the tile's clock changes neither cycle counts nor the chip's timestamp rate. */
static void slow_clock(void)
{
    creek_set_tile_divider(0, 8);
    delay_cycles(20000);
    uint64_t start = creek_read_timestamp();
    delay_cycles(200000);
    uint64_t microseconds = (creek_read_timestamp() - start) / (CREEK_TIMESTAMP_HZ / 1000000);
    CHECK(microseconds >= 1000 && microseconds < 1010);
}

/* A load that runs over into a page which is not mapped yet is made again, whole. */
static void restarted_fault(void)
{
    volatile uint32_t *across = creek_locate_word(CREEK_SHM_BASE + CREEK_TABLE_SPAN - 2);
    *creek_locate_word(CREEK_SHM_BASE + CREEK_TABLE_SPAN - 4) = 0;
    uint8_t carry = 0;
    __asm__ volatile("stc; movl $0x11223344, %1; setc %0" : "=q"(carry), "=m"(*across)::"cc");
    CHECK(carry == 1 && *across == 0x11223344);
}

/* Far more x87 instructions without a branch than Unicorn can translate in one piece. */
static void long_block(void)
{
    static const double one = 1;
    const void *operands = &one;
    double sum = 0;
    for (int round = 0; round < 3; round++)
        __asm__ volatile(".rept 1500; fld1; fxch; faddp; .endr; .rept 1500; faddl %1; .endr"
                         : "+t"(sum)
                         : "m"(one)
                         : "st(1)");
    CHECK(sum == 9000);
    CHECK_CYCLES(".rept 300; fld1; fstp %%st(0); .endr", 900);
}

static void exact_remainder(void)
{
    volatile double large = 1e18;
    volatile double tenth = 0.1;
    CHECK(fmod(large, 7) == 1);
    CHECK(fmod(1, tenth) == 0x1.9999999999996p-4);
}

/* An operand that extends into an unmapped page faults before the x87 stack changes. */
static void restarted_x87_fault(void)
{
    volatile double *across =
        (volatile double *)creek_locate_word(CREEK_SHM_BASE + CREEK_TABLE_SPAN - 4);
    *creek_locate_word(CREEK_SHM_BASE + CREEK_TABLE_SPAN - 4) = 0;
    uint8_t carry = 0;
    __asm__ volatile("stc; fld1; fadd %%st(0); fstpl %1; setc %0"
                     : "=q"(carry), "=m"(*across)::"cc", "st(7)");
    CHECK(carry == 1 && *across == 2);
}

/* The next x87 instruction that waits reports an unmasked exception, within the same block. */
static void x87_exception(void)
{
    static const uint16_t invalid_unmasked = 0x37E;
    __asm__ volatile("fldcw %0; fld1; fchs; fsqrt; fnstsw %%ax; fabs; ud2" ::"m"(invalid_unmasked)
                     : "eax");
}

/* With CR0.TS set, FLD would raise #NM. */
static void clear_task_switched(void)
{
    double loaded = 0;
    __asm__ volatile("mov %%cr0, %%eax; or $8, %%eax; mov %%eax, %%cr0; clts; fld1; fstpl %0"
                     : "=m"(loaded)::"eax", "cc");
    CHECK(loaded == 1);
}

static volatile uint32_t interrupts;

static void count_interrupt(void)
{
    interrupts++;
}

static void restarted_fault_when_traced(void)
{
    creek_set_core_handler(count_interrupt);
    *creek_locate_word(CREEK_SHM_BASE) = 0;
    uint32_t minuend = 5;
    uint8_t is_below = 0;
    __asm__ volatile("sub $3, %1; movl $1, %2; setb %0"
                     : "=q"(is_below), "+r"(minuend),
                       "=m"(*creek_locate_word(CREEK_SHM_BASE + CREEK_TABLE_SPAN))::"cc");
    CHECK(is_below == 0 && minuend == 2);
}

/* Long blocks that carry flags and x87 values from one instruction to the next. */
static uint32_t compute_checksum(void)
{
    uint32_t sum = 1;
    uint32_t term = 0x9E3779B9;
    int32_t count = 0;
    for (int i = 0; i < 150; i++)
        __asm__ volatile("fildl %2; .rept 100; add %1, %0; adc %0, %1; fld1; rcl $1, %0; faddp;"
                         "sub %0, %1; sbb %1, %0; .endr; fistpl %2"
                         : "+r"(sum), "+r"(term), "+m"(count)::"cc", "st(7)", "st(6)");
    return sum + (uint32_t)count;
}

static void interrupts_preserve_state(void)
{
    uint32_t expected = compute_checksum();
    creek_set_timer(5, count_interrupt);
    CHECK_EQUAL(compute_checksum(), expected);
    creek_set_timer(0, NULL);
    CHECK(interrupts > 40);
}

static volatile uint32_t interrupt_cycle;

static void record_interrupt_cycle(void)
{
    interrupt_cycle = (uint32_t)creek_read_cycle_counter();
}

/* Core 1 interrupts core 0, which executes one-cycle instructions in long blocks. The cores share a
 * clock, so the latency must be the same each time, whatever the instruction. */
static void interrupt_jitter(void)
{
    enum { WARM_UP = 3, SAMPLES = 60 };
    uint32_t minimum = UINT32_MAX;
    uint32_t maximum = 0;
    creek_set_core_handler(record_interrupt_cycle);
    for (uint32_t i = 0; i < WARM_UP + SAMPLES; i++) {
        barrier();
        if (creek_my_ue == 1) {
            delay_cycles(3000 + 37 * i);
            creek_interrupt_core(0);
            write_line(get_mpb_line(0, 0), (uint32_t)creek_read_cycle_counter());
        }
        uint32_t loop_count = 100;
        if (creek_my_ue == 0)
            __asm__ volatile("1: .rept 100; inc %%eax; .endr; dec %0; jnz 1b"
                             : "+r"(loop_count)::"eax", "cc", "memory");
        barrier();
        uint32_t latency = interrupt_cycle - invalidate_and_read(get_mpb_line(0, 0));
        minimum = i < WARM_UP || minimum < latency ? minimum : latency;
        maximum = i < WARM_UP || maximum > latency ? maximum : latency;
    }
    CHECK(creek_my_ue == 1 || maximum - minimum <= 1);
}

static void voltage_sensors(void)
{
    enum { DOMAIN_0_SENSOR = 0x8414, DOMAIN_1_SENSOR = 0x8418, SUPPLY_SENSOR = 0x841C };
    const volatile uint32_t *sensor = creek_locate_word(CREEK_FPGA_WINDOW + DOMAIN_0_SENSOR);
    CHECK_EQUAL(*sensor, 43691);
    creek_request_voltage(0, 800);
    delay_cycles(100000);
    CHECK(*sensor < 43691 && *sensor > 31775);
    creek_wait_for_voltage(0, 800);
    CHECK_EQUAL(*sensor, 31775);
    CHECK_EQUAL(*creek_locate_word(CREEK_FPGA_WINDOW + DOMAIN_1_SENSOR), 43691);
    CHECK_EQUAL(*creek_locate_word(CREEK_FPGA_WINDOW + SUPPLY_SENSOR), 13200);
}

static void fpga_interrupt(void)
{
    enum { STATUS = 0xD000, MASK = 0xD200, CLEAR = 0xD400, REQUEST = 0xD600, FROM_CORE_0 = 1 << 6 };
    creek_set_core_handler(count_interrupt);
    *creek_locate_word(CREEK_FPGA_WINDOW + REQUEST) = 1;
    delay_cycles(5000);
    CHECK(interrupts == 0 && *creek_locate_word(CREEK_FPGA_WINDOW + STATUS) == FROM_CORE_0);
    *creek_locate_word(CREEK_FPGA_WINDOW + MASK) = ~(uint32_t)FROM_CORE_0;
    delay_cycles(5000);
    *creek_locate_word(CREEK_FPGA_WINDOW + CLEAR) = FROM_CORE_0;
    CHECK(*creek_locate_word(CREEK_FPGA_WINDOW + STATUS) == 0 && interrupts == 1);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"fpga_interrupt", fpga_interrupt},
        {"long_block", long_block},
        {"exact_remainder", exact_remainder},
        {"restarted_x87_fault", restarted_x87_fault},
        {"x87_exception", x87_exception},
        {"clear_task_switched", clear_task_switched},
        {"restarted_fault_when_traced", restarted_fault_when_traced},
        {"interrupts_preserve_state", interrupts_preserve_state},
        {"interrupt_jitter", interrupt_jitter},
        {"voltage_sensors", voltage_sensors},

        {"timings", timings},
        {"cache_sizes", cache_sizes},
        {"new_code", new_code},
        {"endbr32", endbr32},
        {"cmov", cmov},
        {"mmx", mmx},
        {"fcomi", fcomi},
        {"slow_clock", slow_clock},
        {"restarted_fault", restarted_fault},
    };
    return run_case(cases, COUNT_OF(cases), argc, argv);
}
