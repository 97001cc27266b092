/* Each queue runs the blocking algorithms in a coroutine with its own team, scratch memory and pool
 * shadow. Where such an algorithm has polled a flag CREEK_BACKGROUND_SPIN_LIMIT times, the
 * coroutine yields, and a progress hook resumes it once that flag has changed.
 *
 * A member may still read another's lines after that one has released their queue. So:
 *
 *   1. A core stores the id of its reservation in its owner word for the queue, in shared DRAM.
 *   2. It stores 0 there on release.
 *   3. It zeroes and reserves the queue again only when no member's word has the old id. */
#include "rcce/coll/algorithms.h"

#include "arch/p54c/coroutine.h"
#include "libc_glue/host/host.h"
#include "rcce/core/progress.h"

#include <malloc.h>

/* With space for interrupt handlers. */
#define STACK_BYTES 0x10000u

/* The second DRAM shadow of an MPB holds the owner words, the teams that do not fit the MPB,
 * and each queue's pool shadow, which limits the size of its staging buffers. */
#define MPB_QUEUES         2u
#define OWNER_LINE         (2 * CREEK_SHADOW_LINES)
#define FIRST_STAGING_LINE (OWNER_LINE + 1 + (CREEK_QUEUE_COUNT - MPB_QUEUES) * CREEK_TEAM_LINES)
#define STAGING_LINES      38u /* twice that for the world's queue */

static_assert(2 + CREEK_WORLD_RING_LINES + (MPB_QUEUES - 1) * CREEK_TEAM_LINES <=
              CREEK_BACKGROUND_LINES);
static_assert(FIRST_STAGING_LINE + (CREEK_QUEUE_COUNT + 1) * STAGING_LINES <=
              OWNER_LINE + CREEK_LINES(CREEK_MPB_BYTES));

int creek_uses_background_collectives;

static struct queue {
    struct creek_background_task *first, *last;
    void *coroutine;
    const volatile uint32_t *flag; /* that the coroutine waits for, or NULL */
    uint32_t old_flag;
    struct creek_executor executor;
    struct creek_group group;
    uint32_t id; /* of the latest reservation, or 0 */
    uint64_t member_set;
    struct creek_team team;
} queues[CREEK_QUEUE_COUNT];

static struct queue *running_queue;
static void *caller;
static void (*main_stack_function)(void *argument);
static void *main_stack_argument;
static int waiting_count;

static void poll_flags(void);
static struct creek_progress_hook hook = {.run = poll_flags};

uint32_t creek_yield_until_change(const volatile uint32_t *flag, uint32_t old)
{
    running_queue->flag = flag;
    running_queue->old_flag = old;
    creek_switch_coroutine(&running_queue->coroutine, caller);
    return creek_poll_change(flag, old, 1);
}

void creek_call_on_main_stack(void (*function)(void *argument), void *argument)
{
    main_stack_function = function;
    main_stack_argument = argument;
    creek_switch_coroutine(&running_queue->coroutine, caller);
    main_stack_function = NULL;
}

CREEK_HOT_CODE static void run_tasks(void)
{
    for (struct queue *queue = running_queue;;) {
        queue->first->run(queue->first, &queue->group);
        creek_switch_coroutine(&queue->coroutine, caller);
    }
}

/* Runs the coroutine of `queue` until it yields or no task is left. */
CREEK_HOT_CODE static void resume_tasks(struct queue *queue)
{
    do {
        struct creek_executor foreground = creek_executor;
        creek_executor = queue->executor;
        running_queue = queue;
        creek_core.spin_limit = CREEK_BACKGROUND_SPIN_LIMIT;
        for (;;) {
            creek_switch_coroutine(&caller, queue->coroutine);
            if (main_stack_function == NULL)
                break;
            main_stack_function(main_stack_argument);
        }
        creek_core.spin_limit = creek_core.background_count != 0 ? 1 : creek_get_spin_limit();
        creek_executor = foreground;
        creek_core.activity++;
        if (queue->flag != NULL) {
            waiting_count++;
            creek_register_progress_hook(&hook);
            return;
        }
        struct creek_background_task *task = queue->first;
        queue->first = task->next;
        task->finish(task);
    } while (queue->first != NULL);
}

static void poll_flags(void)
{
    for (struct queue *queue = queues; queue != queues + CREEK_QUEUE_COUNT; queue++) {
        if (queue->flag != NULL &&
            creek_poll_change(queue->flag, queue->old_flag, 1) != queue->old_flag) {
            queue->flag = NULL;
            waiting_count--;
            resume_tasks(queue);
        }
    }
    if (waiting_count == 0)
        creek_unregister_progress_hook(&hook);
}

/* The first of the team's lines, from each MPB base. Those in the MPB come before the other teams'.
 */
static uint32_t get_team_line(uint32_t number)
{
    if (number == CREEK_WORLD_QUEUE)
        return creek_layout.collectives - CREEK_BACKGROUND_LINES;
    return number < MPB_QUEUES ? creek_layout.collectives - number * CREEK_TEAM_LINES
                               : OWNER_LINE + 1 + (number - MPB_QUEUES) * CREEK_TEAM_LINES;
}

__attribute__((cold, noinline)) static void open_queue(uint32_t number,
                                                       const struct creek_group *group)
{
    struct queue *queue = &queues[number];
    uint32_t line = get_team_line(number);
    creek_init_team(&queue->team, group, line, line + 2,
                    number == CREEK_WORLD_QUEUE ? CREEK_WORLD_RING_LINES : CREEK_MAX_LEVELS);
    /* A barrier before the first mailbox invalidates the lines of the queue's previous use. */
    queue->team.free_lines = 0;
    queue->group = *group;
    queue->group.team = &queue->team;
    queue->group.generation = queue->team.generation;
    if (queue->coroutine != NULL)
        return;
    char *memory = memalign(CREEK_LINE_BYTES, STACK_BYTES + CREEK_MPB_BYTES);
    if (memory == NULL)
        creek_fatal("%s: no memory for a non-blocking collective's stack", creek_core.call);
    queue->coroutine = creek_create_coroutine((uintptr_t *)(memory + STACK_BYTES), run_tasks);
    uint32_t line_count = number == CREEK_WORLD_QUEUE ? 2 * STAGING_LINES : STAGING_LINES;
    queue->executor = (struct creek_executor){
        memory + STACK_BYTES, MIN(line_count, creek_layout.pool_lines) / 2 * CREEK_LINE_BYTES,
        FIRST_STAGING_LINE + (number + 2) * STAGING_LINES - line_count, creek_yield_until_change};
}

static volatile uint32_t *get_owner_word(int ue, int number)
{
    return (uint32_t *)creek_get_uncached_alias(
        &creek_layout.mpb_base[ue][OWNER_LINE].word[number]);
}

static bool is_in_use(int number)
{
    for (int ue = 0; ue < creek_layout.ue_count; ue++)
        if ((queues[number].member_set >> ue & 1) != 0 &&
            *get_owner_word(ue, number) == queues[number].id)
            return true;
    return false;
}

int creek_reserve_queue(int number, const struct creek_group *group, uint32_t id)
{
    while (number < CREEK_QUEUE_COUNT && is_in_use(number))
        number++;
    if (number == CREEK_QUEUE_COUNT)
        return number;
    struct queue *queue = &queues[number];
    *get_owner_word(creek_my_ue, number) = queue->id = 2 * id + 1;
    queue->member_set = 0;
    for (int rank = 0; rank < group->size; rank++)
        queue->member_set |= 1ULL << group->ue[rank];
    creek_mpb_zero(creek_layout.mpb_base[creek_my_ue] + get_team_line((uint32_t)number),
                   CREEK_TEAM_LINES);
    open_queue((uint32_t)number, group);
    return number;
}

void creek_release_queue(int number)
{
    *get_owner_word(creek_my_ue, number) = 0;
}

CREEK_HOT_CODE CREEK_IN_REGISTERS void
creek_start_background_task(int number, struct creek_background_task *task)
{
    CREEK_ASSERT(creek_has_background());
    struct queue *queue = &queues[number];
    if (queue->coroutine == NULL)
        open_queue(CREEK_WORLD_QUEUE, &creek_world_group);
    task->next = NULL;
    if (queue->first != NULL) {
        queue->last = queue->last->next = task;
        return;
    }
    queue->first = queue->last = task;
    resume_tasks(queue);
}
