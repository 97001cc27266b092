#include "rcce/core/wait.h"

#include "libc_glue/host/host.h"
#include "rcce/core/layout.h"

/* A step reads several lines, so it counts as this many polls. */
#define POLLS_PER_STEP 4u

uint64_t creek_get_wait_for_set(const struct creek_wait *wait)
{
    if (wait->wait_for_set != 0)
        return wait->wait_for_set;
    return wait->peer == CREEK_ANY_PEER ? (1ULL << creek_boot.ue_count) - 1 : 1ULL << wait->peer;
}

__attribute__((cold)) static void report_wait(struct creek_wait *wait)
{
    struct creek_wait_info info = {creek_core.call, creek_get_wait_for_set(wait), wait->peer,
                                   wait->tag, (enum creek_wait_kind)wait->direction};
    creek_host_publish_wait(&info,
                            !wait->reported || wait->reported_activity != creek_core.activity);
    wait->reported = true;
    wait->reported_activity = creek_core.activity;
}

static uint32_t get_round_polls(const struct creek_wait *wait)
{
    return CREEK_FIRST_ROUND_POLLS << wait->doubling_count;
}

static void end_round(struct creek_wait *wait)
{
    uint32_t now = (uint32_t)creek_read_cycle_counter() | 1;
    uint32_t elapsed = wait->round_start == 0 ? 0 : now - wait->round_start;
    wait->round_start = now;
    wait->poll_count = 0;
    wait->unreported_cycles += elapsed;
    if (elapsed < CREEK_QUICK_ROUND_CYCLES)
        wait->doubling_count++;
    if (wait->unreported_cycles >= CREEK_CYCLES_PER_REPORT) {
        wait->unreported_cycles = 0;
        report_wait(wait);
    }
}

void creek_wait_step(struct creek_wait *wait)
{
    uint32_t activity = creek_core.activity;
    uint32_t idle_start = creek_begin_idle();
    creek_progress();
    if (creek_core.activity != activity)
        return;
    wait->poll_count += POLLS_PER_STEP;
    if (wait->poll_count >= get_round_polls(wait))
        end_round(wait);
    creek_relax();
    creek_end_idle(idle_start);
}

/* With nothing else to serve, one long spin answers sooner than many short ones. */
uint32_t creek_spin_on_word(struct creek_wait *wait, const volatile uint32_t *word, uint32_t old,
                            bool is_only_work)
{
    uint32_t poll_count = creek_core.is_listening ? CREEK_FIRST_ROUND_POLLS : get_round_polls(wait);
    poll_count = is_only_work ? poll_count : 1;
    uint32_t idle_start = creek_begin_idle();
    uint32_t value = creek_poll_change(word, old, poll_count);
    creek_end_idle(idle_start);
    if (value == old)
        wait->poll_count += poll_count;
    return value;
}

uint32_t creek_wait_poll(struct creek_wait *wait, const volatile uint32_t *word, uint32_t old)
{
    creek_wait_step(wait);
    return creek_spin_on_word(wait, word, old, creek_core.background_count == 0);
}

uint32_t creek_wait_for_change_slow(const volatile uint32_t *word, uint32_t old, int peer,
                                    enum creek_direction direction)
{
    struct creek_wait wait = creek_wait_on(peer, direction);
    uint32_t value;
    do
        value = creek_wait_poll(&wait, word, old);
    while (value == old);
    return value;
}
