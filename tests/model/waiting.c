/* Waits of every kind that the model skips, under contention. Each core prints a hash of the
 * cycles at which its waits ended and of what its countdowns had left. */
#include "arch/interrupts.h"
#include "tests/model/chip.h"

enum { EPOCHS = 24, KINDS = 6 };

static uint32_t hash;
static volatile uint32_t tick_count;

static void add_to_hash(uint32_t value)
{
    hash = (hash ^ value) * 16777619U;
}

static void handle_timer(void)
{
    tick_count++;
    add_to_hash((uint32_t)creek_read_cycle_counter());
}

static void count_down(uint32_t rounds)
{
    __asm__ volatile("1: rep nop; dec %0; jnz 1b" : "+r"(rounds)::"cc");
}

static __attribute__((noinline)) bool is_set(const volatile uint32_t *flag, uint32_t epoch)
{
    return invalidate_and_read(flag) >= epoch;
}

static void wait_with_countdown(const volatile uint32_t *flag, uint32_t epoch)
{
    uint32_t remaining = 0;
    while (!remaining) {
        remaining = 300;
        while (invalidate_and_read(flag) < epoch && --remaining)
            creek_relax();
        add_to_hash(remaining);
    }
}

static void wait_for_epoch(int kind, uint32_t epoch)
{
    switch (kind) {
    case 0:
        while (!is_set(get_mpb_line(0, 0), epoch))
            continue;
        break;
    case 1:
        creek_invalidate_mpb_lines();
        while (*get_uncached_mpb_line(0, 0) < epoch)
            continue;
        break;
    case 2:
        wait_with_countdown(get_mpb_line(0, 0), epoch);
        break;
    case 3:
        while (invalidate_and_read(get_mpb_line(2, 1)) + *get_mpb_line(creek_my_core, 2) +
                   *get_mpb_line(0, 0) <
               epoch)
            continue;
        break;
    case 4:
        while (*creek_locate_word(CREEK_SHM_BASE) != epoch)
            continue;
        break;
    default:
        while (!creek_try_lock(0))
            continue;
        creek_release_lock(0);
    }
}

int main(void)
{
    uint32_t random = 1;
    if (creek_my_ue % 4 == 3)
        creek_set_timer(23, handle_timer);
    for (uint32_t epoch = 1; epoch <= EPOCHS; epoch++) {
        if (creek_my_ue == 0)
            CHECK(creek_try_lock(0));
        barrier();
        if (creek_my_ue == 0) {
            count_down(1 + check_random(&random) % 20000);
            write_line(get_mpb_line(2, 1), 0);
            count_down(1 + check_random(&random) % 2000);
            write_line(get_mpb_line(0, 0), epoch);
            *creek_locate_word(CREEK_SHM_BASE) = epoch;
            creek_release_lock(0);
        } else {
            wait_for_epoch((creek_my_ue + (int)epoch) % KINDS, epoch);
        }
        add_to_hash((uint32_t)creek_read_cycle_counter());
        creek_counter_increment(0);
        while (creek_counter_read(0) < epoch * creek_boot.ue_count)
            continue;
    }
    for (uint32_t until = tick_count + 3; creek_my_ue % 4 == 3 && tick_count < until;)
        continue;
    creek_set_timer(0, NULL);
    printf("core %d: %08lx\n", creek_my_core, (unsigned long)hash);
    return 0;
}
