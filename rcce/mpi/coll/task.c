/* The members agree on a queue's number during its first task, without blocking:
 *
 *   1. Each reserves its first free queue, from the greatest number proposed so far on.
 *   2. A schedule finds the minimum and the maximum of those numbers. Unless they are equal, the
 *      members with a lower one release it and repeat step 1, and all repeat step 2.
 *
 * The number only grows, so this ends, at the latest when no queue is left. Tasks wait meanwhile.
 */
#include "rcce/mpi/coll/task.h"

#include <stdlib.h>

#define TAG_COUNT 0x20000000u

struct task_queue {
    int number;                   /* or CREEK_QUEUE_COUNT */
    struct schedule *negotiation; /* NULL once the members agree on `number` */
    struct task *first_waiting, *last_waiting;
    int proposal[2], maxima[2]; /* of `number` and of its negative */
};

static struct task *free_tasks;

CREEK_HOT_CODE CREEK_IN_REGISTERS struct task *creek_mpi_peek_task(struct comm *comm)
{
    if (free_tasks == NULL) {
        free_tasks = creek_mpi_allocate(sizeof *free_tasks);
        free_tasks->base.next = NULL;
    }
    begin_call(&free_tasks->call, comm);
    return free_tasks;
}

static void release_queue(const struct task_queue *queue)
{
    if (queue->number != CREEK_QUEUE_COUNT)
        creek_release_queue(queue->number);
}

static void free_queue(struct task_queue *queue)
{
    release_queue(queue);
    free(queue);
}

CREEK_HOT_CODE CREEK_IN_REGISTERS void creek_mpi_destroy_task(struct task *task)
{
    if (task->schedule != NULL)
        creek_mpi_destroy_schedule(task->schedule);
    if (task->queue != NULL)
        free_queue(task->queue);
    if (task->call.send.rank != NO_RANK)
        release_type(task->call.send.first.type);
    if (task->call.receive.rank != NO_RANK)
        release_type(task->call.receive.first.type);
    task->base.next = (struct creek_background_task *)free_tasks;
    free_tasks = task;
}

CREEK_HOT_CODE static void complete_task(void *argument, int error)
{
    struct task *task = argument;
    creek_mpi_callback *callback = task->callback;
    argument = task->argument;
    if (!task->is_persistent)
        creek_mpi_destroy_task(task);
    callback(argument, error);
}

static void start_schedule(struct task *task)
{
    if (task->schedule == NULL)
        task->schedule = creek_mpi_create_schedule(&task->call, task->tag);
    creek_mpi_start_schedule(task->schedule, complete_task, task);
}

/* The arguments of a user's operation, which may need more stack than a queue has. */
struct operands {
    const void *in;
    void *inout;
    size_t count;
    const struct creek_reduction *reduction;
};

static void combine_operands(void *argument)
{
    const struct operands *operands = argument;
    creek_mpi_call_user_function(operands->in, operands->inout, operands->count,
                                 operands->reduction);
}

static void combine_on_main_stack(const void *in, void *inout, size_t count,
                                  const struct creek_reduction *reduction)
{
    creek_call_on_main_stack(combine_operands, &(struct operands){in, inout, count, reduction});
}

CREEK_HOT_CODE static void run_in_background(struct creek_background_task *base,
                                             const struct creek_group *group)
{
    struct task *task = (struct task *)base;
    task->call.group = group;
    task->call.truncation.sent_bytes = 0;
    if (task->call.operation.function != NULL) /* no reduction falls back to a schedule later */
        task->call.operation.reduction.combine = combine_on_main_stack;
    if (task->call.comm->inter)
        task->error =
            creek_mpi_run_yielding_schedule(&task->call, task->tag, creek_yield_until_change);
    else if (!task->call.run(&task->call))
        task->error = MPI_ERR_PENDING;
    else
        task->error = task->call.truncation.sent_bytes != 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS;
}

CREEK_HOT_CODE static void finish_in_background(struct creek_background_task *base)
{
    struct task *task = (struct task *)base;
    if (task->error != MPI_ERR_PENDING)
        complete_task(task, task->error);
    else
        start_schedule(task);
}

CREEK_HOT_CODE CREEK_IN_REGISTERS void creek_mpi_create_task(struct task *task, bool is_persistent)
{
    struct collective *call = &task->call;
    free_tasks = (struct task *)task->base.next;
    task->base.run = run_in_background;
    task->base.finish = finish_in_background;
    /* Across an inter-communicator, a root's group only passes messages. With an array of types, a
     * schedule refers to each at once, since the program may free them. */
    if (call->root == NO_RANK || call->receive.types != NULL || call->group->size == 1 ||
        !creek_has_background())
        call->run = NULL;
    task->tag = (int)(call->comm->schedule_count++ % TAG_COUNT) + 1;
    task->is_persistent = is_persistent;
    task->queue = NULL;
    if (call->send.rank != NO_RANK)
        call->send.first.type->references++;
    if (call->receive.rank != NO_RANK)
        call->receive.first.type->references++;
    task->schedule = call->run == NULL ? creek_mpi_create_schedule(call, task->tag) : NULL;
}

static void start_in_queue(int number, struct task *task)
{
    if (number != CREEK_QUEUE_COUNT)
        creek_start_background_task(number, &task->base);
    else
        start_schedule(task);
}

static void negotiate_queue(void *argument, int)
{
    struct task_queue *queue = argument;
    struct task *task = queue->first_waiting;
    if (queue->maxima[0] != -queue->maxima[1]) {
        const struct creek_group *group = &task->call.comm->members;
        if (queue->number != queue->maxima[0]) {
            release_queue(queue);
            queue->number =
                creek_reserve_queue(queue->maxima[0], group, group->context + (uint32_t)task->tag);
        }
        queue->proposal[0] = queue->number;
        queue->proposal[1] = -queue->number;
        creek_mpi_start_schedule(queue->negotiation, negotiate_queue, queue);
        return;
    }
    creek_mpi_destroy_schedule(queue->negotiation);
    queue->negotiation = NULL;
    /* The last task's end may free `queue`. */
    int number = queue->number;
    for (struct task *next; task != NULL; task = next) {
        next = (struct task *)task->base.next;
        start_in_queue(number, task);
    }
}

/* The negotiation uses the tag of `task`, whose own messages can only follow it. */
__attribute__((cold, noinline)) static void create_queue(struct task_queue **result,
                                                         struct task *task)
{
    struct task_queue *queue = *result = creek_mpi_allocate(sizeof *queue);
    *queue = (struct task_queue){CREEK_QUEUE_COUNT, NULL, task, task, {}, {CREEK_WORLD_QUEUE + 1}};
    task->call.comm->free_queue = free_queue;
    struct collective call;
    begin_call(&call, task->call.comm);
    creek_mpi_check_vectors(&call, queue->proposal, 2, queue->maxima, 2, MPI_INT, MPI_MAX);
    call.is_across_groups = false;
    queue->negotiation = creek_mpi_create_schedule(&call, task->tag);
    negotiate_queue(queue, MPI_SUCCESS);
}

CREEK_HOT_CODE CREEK_IN_REGISTERS void
creek_mpi_start_task(struct task *task, creek_mpi_callback *callback, void *argument)
{
    struct comm *comm = task->call.comm;
    struct task_queue **queue = task->is_persistent ? &task->queue : &comm->queue;
    task->callback = callback;
    task->argument = argument;
    task->base.next = NULL;
    if (task->call.run == NULL) {
        start_schedule(task);
    } else if (!task->is_persistent && comm->handle == MPI_COMM_WORLD) {
        creek_start_background_task(CREEK_WORLD_QUEUE, &task->base);
    } else if (*queue == NULL) {
        create_queue(queue, task);
    } else if ((*queue)->negotiation == NULL) {
        start_in_queue((*queue)->number, task);
    } else {
        (*queue)->last_waiting->base.next = &task->base;
        (*queue)->last_waiting = task;
    }
}
