#include "rcce/mpi/coll/schedule.h"

#include "rcce/mpi/pt2pt/protocol.h"

#include <stdlib.h>

struct step {
    enum step_kind { SEND, RECEIVE, COPY, REDUCE, FENCE } kind;
    int ue;
    struct buffer buffer; /* what a local step writes */
    struct buffer source; /* of a local step */
};

struct scratch {
    struct scratch *next;
    alignas(double) char data[];
};

struct schedule {
    struct comm *comm;
    const struct operation *operation;
    struct scratch *scratch;
    struct creek_truncation *truncation;      /* NULL unless blocking */
    struct request *receives, **receives_end; /* of a blocking one, linked by `state` */

    yield_function *yield; /* NULL unless it runs in a queue */
    int tag;
    struct step *steps;
    int step_count, capacity;
    int next_index;
    uint32_t pending_count;
    int error;
    creek_mpi_callback *callback;
    void *argument;
    struct operation own_operation;
};

/* The last one destroyed, which keeps its array of steps for the next. */
static struct schedule *spare_schedule;

static bool is_blocking(const struct schedule *schedule)
{
    return schedule->truncation != NULL;
}

bool creek_mpi_may_block(const struct schedule *schedule)
{
    return is_blocking(schedule) || schedule->yield != NULL;
}

static void free_scratch(struct schedule *schedule)
{
    for (struct scratch *next; schedule->scratch != NULL; schedule->scratch = next) {
        next = schedule->scratch->next;
        free(schedule->scratch);
    }
}

void creek_mpi_run_blocking_schedule(struct collective *call)
{
    struct schedule schedule;
    schedule.comm = call->comm;
    schedule.operation = &call->operation;
    schedule.scratch = NULL;
    schedule.truncation = &call->truncation;
    schedule.receives_end = &schedule.receives;
    call->plan(&schedule, call);
    creek_mpi_add_fence(&schedule);
    free_scratch(&schedule);
}

/* It counts itself as pending throughout, so that complete_step only counts. */
int creek_mpi_run_yielding_schedule(const struct collective *call, int tag, yield_function *yield)
{
    struct schedule schedule = {.comm = call->comm,
                                .operation = &call->operation,
                                .yield = yield,
                                .tag = tag,
                                .pending_count = 1};
    call->plan(&schedule, call);
    creek_mpi_add_fence(&schedule);
    free_scratch(&schedule);
    return schedule.error;
}

struct schedule *creek_mpi_create_schedule(const struct collective *call, int tag)
{
    struct schedule *schedule = spare_schedule;
    spare_schedule = NULL;
    if (schedule == NULL) {
        schedule = creek_mpi_allocate(sizeof *schedule);
        *schedule = (struct schedule){.operation = &schedule->own_operation};
    }
    schedule->comm = call->comm;
    schedule->tag = tag;
    schedule->step_count = 0;
    schedule->own_operation = call->operation;
    call->comm->references++;
    call->plan(schedule, call);
    return schedule;
}

void creek_mpi_destroy_schedule(struct schedule *schedule)
{
    for (int index = 0; index < schedule->step_count; index++) {
        release_type(schedule->steps[index].buffer.type);
        release_type(schedule->steps[index].source.type);
    }
    free_scratch(schedule);
    release_comm(schedule->comm);
    if (spare_schedule != NULL) {
        free(spare_schedule->steps);
        free(spare_schedule);
    }
    spare_schedule = schedule;
}

static void complete_step(void *argument, int error);

static void start_step(struct schedule *schedule, const struct step *step)
{
    if (step->kind == SEND || step->kind == RECEIVE) {
        struct route route = make_collective_route(step->ue);
        route.tag = schedule->tag;
        schedule->pending_count++;
        (step->kind == SEND ? creek_mpi_post_send : creek_mpi_post_receive)(
            schedule->comm, &step->buffer, route, complete_step, schedule);
    } else if (step->kind == REDUCE) {
        apply_operation(schedule->operation, &step->source, &step->buffer);
    } else if (step->kind == COPY && step->source.bytes > step->buffer.bytes) {
        schedule->error = MPI_ERR_TRUNCATE;
    } else if (step->kind == COPY) {
        creek_mpi_copy(&step->buffer, &step->source);
    }
}

static void add_step(struct schedule *schedule, enum step_kind kind, int ue,
                     const struct buffer *buffer, const struct buffer *source)
{
    if (schedule->yield != NULL) {
        start_step(schedule, &(struct step){kind, ue, *buffer, *source});
        while (kind == FENCE && schedule->pending_count != 1)
            schedule->yield(&schedule->pending_count, schedule->pending_count);
        return;
    }
    if (schedule->step_count == schedule->capacity) {
        schedule->capacity = MAX(16, 4 * schedule->capacity);
        struct step *steps = creek_mpi_allocate((size_t)schedule->capacity * sizeof *steps);
        creek_mpb_get(steps, schedule->steps, (size_t)schedule->step_count * sizeof *steps);
        free(schedule->steps);
        schedule->steps = steps;
    }
    buffer->type->references++;
    source->type->references++;
    struct step *step = &schedule->steps[schedule->step_count++];
    creek_prefetch_range((const char *)step, sizeof *step);
    *step = (struct step){kind, ue, *buffer, *source};
}

void creek_mpi_add_send(struct schedule *schedule, struct buffer buffer, int ue)
{
    if (is_blocking(schedule))
        creek_mpi_send(schedule->comm, &buffer, make_collective_route(ue));
    else
        add_step(schedule, SEND, ue, &buffer, &buffer);
}

void creek_mpi_add_receive(struct schedule *schedule, struct buffer buffer, int ue)
{
    if (!is_blocking(schedule)) {
        add_step(schedule, RECEIVE, ue, &buffer, &buffer);
        return;
    }
    struct request *request = creek_mpi_create_message_request(schedule->comm, MODE_RECEIVE,
                                                               &buffer, make_collective_route(ue));
    creek_mpi_start(request);
    creek_prefetch(&request->state);
    *schedule->receives_end = request;
    schedule->receives_end = (struct request **)&request->state;
}

void creek_mpi_add_fence(struct schedule *schedule)
{
    if (!is_blocking(schedule)) {
        struct buffer empty = make_byte_buffer(NULL, 0);
        add_step(schedule, FENCE, 0, &empty, &empty);
        return;
    }
    *schedule->receives_end = NULL;
    schedule->receives_end = &schedule->receives;
    for (struct request *request = schedule->receives, *next; request != NULL; request = next) {
        next = request->state;
        if ((request->flags & IS_POSTED) == 0 || !creek_mpi_receive_posted(request, IS_BLOCKING))
            creek_mpi_wait_request(request);
        if (request->flags & MAY_FAIL)
            *schedule->truncation = (struct creek_truncation){
                request->status.MPI_SOURCE, request->sent_bytes, request->buffer.bytes};
        creek_mpi_release_request(request);
    }
}

void creek_mpi_add_exchange(struct schedule *schedule, struct buffer sent, int destination_ue,
                            struct buffer received, int source_ue)
{
    creek_mpi_add_receive(schedule, received, source_ue);
    creek_mpi_add_send(schedule, sent, destination_ue);
    creek_mpi_add_fence(schedule);
}

void creek_mpi_add_copy(struct schedule *schedule, struct buffer to, struct buffer from)
{
    if (to.address == from.address && to.type == from.type)
        return;
    if (!is_blocking(schedule))
        add_step(schedule, COPY, 0, &to, &from);
    else if (from.bytes <= to.bytes)
        creek_mpi_copy(&to, &from);
    else
        *schedule->truncation =
            (struct creek_truncation){schedule->comm->members.rank, from.bytes, to.bytes};
}

void creek_mpi_add_reduction(struct schedule *schedule, struct buffer in, struct buffer inout)
{
    if (is_blocking(schedule))
        apply_operation(schedule->operation, &in, &inout);
    else
        add_step(schedule, REDUCE, 0, &inout, &in);
}

/* A user's function may access any byte within the elements' extents. */
struct buffer creek_mpi_add_scratch(struct schedule *schedule, struct buffer model)
{
    const struct datatype *type = model.type;
    MPI_Aint span = MAX(model.count - 1, 0) * type->extent;
    MPI_Aint low = MIN(type->true_lb, type->lb) + MIN(span, 0);
    MPI_Aint high = MAX(type->true_lb + type->true_extent, type->lb + type->extent) + MAX(span, 0);
    struct scratch *scratch = creek_mpi_allocate(sizeof *scratch + (size_t)(high - low));
    scratch->next = schedule->scratch;
    schedule->scratch = scratch;
    model.address = scratch->data - low;
    return model;
}

/* While it starts the steps up to a fence, the function counts itself as pending. */
static void complete_step(void *argument, int error)
{
    struct schedule *schedule = argument;
    if (error != MPI_SUCCESS)
        schedule->error = error;
    while (--schedule->pending_count == 0) {
        if (schedule->next_index == schedule->step_count) {
            schedule->callback(schedule->argument, schedule->error);
            return;
        }
        schedule->pending_count = 1;
        const struct step *step;
        do
            start_step(schedule, step = &schedule->steps[schedule->next_index++]);
        while (step->kind != FENCE && schedule->next_index != schedule->step_count);
    }
}

void creek_mpi_start_schedule(struct schedule *schedule, creek_mpi_callback *callback,
                              void *argument)
{
    schedule->callback = callback;
    schedule->argument = argument;
    schedule->next_index = 0;
    schedule->pending_count = 1;
    schedule->error = MPI_SUCCESS;
    complete_step(schedule, MPI_SUCCESS);
}
