/* MPI's messages and collectives. */
#include "tests/stress/steps/collectives.h"
#include "tests/stress/steps/incast.h"
#include "tests/stress/steps/random.h"

#include <mpi.h>
#include <string.h>

#define TAGS           0x8000
#define MAX_REVERSED   8
#define BUFFERED_BYTES 2000
#define ATTACHED_BYTES (512 * 1024)

/* Messages match in order on one communicator, and by tag on the other, where each step has a tag
 * of its own. */
static MPI_Comm in_order, by_tag;
static MPI_Comm comm;
static int step_tag;

static int get_tag(const struct operation *operation)
{
    return comm == by_tag ? step_tag : (int)(operation->key % TAGS);
}

static int get_requested_tag(const struct operation *operation)
{
    return comm == in_order && next_local_random(3) == 0 ? MPI_ANY_TAG : get_tag(operation);
}

static int get_source(const struct operation *operation)
{
    return operation->peer == ANY_SOURCE ? MPI_ANY_SOURCE : operation->peer;
}

static void expect_status(const struct operation *operation, const MPI_Status *status)
{
    int bytes = -1;
    OK(MPI_Get_count(status, MPI_BYTE, &bytes));
    CHECK_EQUAL(bytes, operation->bytes);
    CHECK(operation->peer == ANY_SOURCE || operation->peer == status->MPI_SOURCE);
    CHECK(comm == by_tag || status->MPI_TAG == get_tag(operation));
}

static void start_operation(struct operation *operation)
{
    char *data = operation->buffer.data;
    int bytes = (int)operation->buffer.bytes;
    int variant = next_local_random(8);
    if (!operation->is_send)
        OK((variant == 0 ? MPI_Recv_init : MPI_Irecv)(data, bytes, MPI_BYTE, get_source(operation),
                                                      get_requested_tag(operation), comm,
                                                      &operation->request));
    else if (variant == 0)
        OK(MPI_Send_init(data, bytes, MPI_BYTE, operation->peer, get_tag(operation), comm,
                         &operation->request));
    else if (variant == 1 && bytes <= BUFFERED_BYTES)
        OK(MPI_Ibsend(data, bytes, MPI_BYTE, operation->peer, get_tag(operation), comm,
                      &operation->request));
    else
        OK((variant < 4 ? MPI_Issend : MPI_Isend)(data, bytes, MPI_BYTE, operation->peer,
                                                  get_tag(operation), comm, &operation->request));
    if (variant == 0)
        OK(MPI_Start(&operation->request));
}

static void wait_for_operation(struct operation *operation)
{
    MPI_Status status = {0};
    int variant = next_local_random(8);
    int index;
    if (variant == 0)
        for (int done = 0; !done;)
            OK(MPI_Test(&operation->request, &done, &status));
    else if (variant == 1)
        OK(MPI_Waitany(1, &operation->request, &index, &status));
    else if (variant == 2)
        OK(MPI_Waitall(1, &operation->request, &status));
    else
        OK(MPI_Wait(&operation->request, &status));
    if (operation->request != MPI_REQUEST_NULL)
        OK(MPI_Request_free(&operation->request));
    if (!operation->is_send) {
        expect_status(operation, &status);
        operation->peer = status.MPI_SOURCE;
    }
}

static void receive_message(struct operation *operation)
{
    MPI_Status status = {0};
    int variant = next_local_random(8);
    if (variant == 0)
        OK(MPI_Probe(get_source(operation), get_requested_tag(operation), comm, &status));
    for (int found = variant != 1; !found;)
        OK(MPI_Iprobe(get_source(operation), get_requested_tag(operation), comm, &found, &status));
    if (variant < 2)
        expect_status(operation, &status);
    OK(MPI_Recv(operation->buffer.data, (int)operation->buffer.bytes, MPI_BYTE,
                get_source(operation), get_requested_tag(operation), comm, &status));
    expect_status(operation, &status);
    operation->peer = status.MPI_SOURCE;
}

static void run_blocking(struct operation *operation)
{
    int variant = next_local_random(8);
    if (!operation->is_send)
        receive_message(operation);
    else if (variant == 0 && operation->bytes <= BUFFERED_BYTES)
        OK(MPI_Bsend(operation->buffer.data, (int)operation->bytes, MPI_BYTE, operation->peer,
                     get_tag(operation), comm));
    else
        OK((variant < 3 ? MPI_Ssend : MPI_Send)(operation->buffer.data, (int)operation->bytes,
                                                MPI_BYTE, operation->peer, get_tag(operation),
                                                comm));
}

static const struct message_operations message_ops = {run_blocking, start_operation,
                                                      wait_for_operation};

static void use_new_tag(void)
{
    comm = by_tag;
    step_tag = (step_tag + 1) % TAGS;
}

static void receive_from_any_source(void)
{
    use_new_tag();
    run_incast(&message_ops, generate_ue());
    comm = in_order;
}

/* The receiver receives the last message first. */
static void receive_in_reverse_order(void)
{
    static struct operation operations[MAX_REVERSED];
    int tags[MAX_REVERSED] = {0};
    int from = generate_ue();
    int to = generate_ue_except(from);
    int count = 1 + next_shared_random(MAX_REVERSED);
    message_count += (uint32_t)count;
    for (int index = 0; index < count; index++) {
        size_t bytes = generate_length(MAX_MESSAGE_BYTES / MAX_REVERSED);
        uint32_t key = generate_key();
        use_new_tag();
        tags[index] = step_tag;
        if (ME == from || ME == to)
            open_operation(&operations[index], ME == from, from + to - ME, bytes, key);
        if (ME == from)
            start_operation(&operations[index]);
    }
    for (int index = count - 1; index >= 0 && (ME == from || ME == to); index--) {
        step_tag = tags[index];
        (ME == from ? wait_for_operation : receive_message)(&operations[index]);
        close_operation(&operations[index]);
    }
    step_tag = tags[count - 1];
    comm = in_order;
}

/* All cores shift concurrently. The receiver's datatype leaves a gap after each element. */
static void run_shift(void)
{
    int distance = next_shared_random(UES);
    int element = 1 + next_shared_random(12);
    int count = (int)generate_length(MAX_MESSAGE_BYTES / 8 / (size_t)UES) / element;
    size_t bytes = (size_t)(count * element);
    uint32_t key = generate_key();
    int stride = element + next_local_random(2);
    int source = (ME + UES - distance) % UES;
    struct buffer in = allocate_buffer(bytes);
    struct buffer out = allocate_buffer((size_t)(count * stride));
    MPI_Datatype vector_type;
    message_count += (uint32_t)UES;

    use_new_tag();
    comm = in_order;
    fill_buffer(in.data, bytes, key + (uint32_t)ME);
    OK(MPI_Type_vector(count, element, stride, MPI_BYTE, &vector_type));
    OK(MPI_Type_commit(&vector_type));
    OK(MPI_Sendrecv(in.data, (int)bytes, MPI_BYTE, (ME + distance) % UES, step_tag, out.data, 1,
                    vector_type, source, step_tag, by_tag, MPI_STATUS_IGNORE));
    OK(MPI_Type_free(&vector_type));
    for (int index = 0; index < count; index++) {
        memcpy(in.data + index * element, out.data + index * stride, (size_t)element);
        expect_unwritten(out.data + index * stride + element, (size_t)(stride - element));
    }
    expect_filled(in.data, bytes, key + (uint32_t)source);
    free_buffer(&in);
    free_buffer(&out);
}

static void run_split(struct communicator *communicator, int *colors, int key)
{
    int my_ue = ME;
    if (communicator->handle != MPI_COMM_WORLD)
        OK(MPI_Comm_free(&communicator->handle));
    OK(MPI_Comm_split(MPI_COMM_WORLD, colors[my_ue], key, &communicator->handle));
    OK(MPI_Comm_size(communicator->handle, &communicator->size));
    OK(MPI_Comm_rank(communicator->handle, &communicator->rank));
    OK(MPI_Allgather(&my_ue, 1, MPI_INT, communicator->comm.member, 1, MPI_INT,
                     communicator->handle));
    for (int rank = 0; rank < communicator->size; rank++)
        CHECK_EQUAL(colors[communicator->comm.member[rank]], colors[my_ue]);
}

static void run_barrier(struct communicator *communicator, int)
{
    OK(MPI_Barrier(communicator->handle));
}

static void run_broadcast(struct communicator *communicator, char *data, size_t bytes, int root,
                          int)
{
    OK(MPI_Bcast(data, (int)bytes, MPI_BYTE, root, communicator->handle));
}

static void run_reduce(struct communicator *communicator, char *in, char *out,
                       const struct reduction *reduction)
{
    static const MPI_Datatype types[ELEMENT_TYPES] = {MPI_INT, MPI_LONG, MPI_FLOAT, MPI_DOUBLE};
    static const MPI_Op operations[OPERATIONS] = {MPI_SUM, MPI_MIN, MPI_MAX, MPI_PROD};
    MPI_Datatype type = types[reduction->type];
    MPI_Op operation = operations[reduction->operation];
    if (reduction->receive_counts != NULL)
        OK(MPI_Reduce_scatter(in, out, reduction->receive_counts, type, operation,
                              communicator->handle));
    else if (reduction->root == ALL_RANKS)
        OK((reduction->prefix ? MPI_Scan : MPI_Allreduce)(in, out, reduction->count, type,
                                                          operation, communicator->handle));
    else
        OK(MPI_Reduce(in, out, reduction->count, type, operation, reduction->root,
                      communicator->handle));
}

static const int *get_offsets(const struct blocks *blocks)
{
    static int offsets[RCCE_MAXNP];
    for (int rank = 0; rank < UES; rank++)
        offsets[rank] = rank * blocks->stride;
    return offsets;
}

static void run_gather(struct communicator *communicator, char *in, char *out,
                       struct blocks *blocks)
{
    int bytes = blocks->sent[0];
    int root = blocks->root;
    if (blocks->is_regular && root == ALL_RANKS)
        OK(MPI_Allgather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, communicator->handle));
    else if (blocks->is_regular)
        OK(MPI_Gather(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, root, communicator->handle));
    else if (root == ALL_RANKS)
        OK(MPI_Allgatherv(in, bytes, MPI_BYTE, out, blocks->received, get_offsets(blocks), MPI_BYTE,
                          communicator->handle));
    else
        OK(MPI_Gatherv(in, bytes, MPI_BYTE, out, blocks->received, get_offsets(blocks), MPI_BYTE,
                       root, communicator->handle));
}

static void run_scatter(struct communicator *communicator, char *in, char *out,
                        struct blocks *blocks)
{
    int bytes = blocks->stride;
    int root = blocks->root;
    const int *offsets = get_offsets(blocks);
    if (blocks->is_regular && root == ALL_RANKS)
        OK(MPI_Alltoall(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, communicator->handle));
    else if (blocks->is_regular)
        OK(MPI_Scatter(in, bytes, MPI_BYTE, out, bytes, MPI_BYTE, root, communicator->handle));
    else if (root == ALL_RANKS)
        OK(MPI_Alltoallv(in, blocks->sent, offsets, MPI_BYTE, out, blocks->received, offsets,
                         MPI_BYTE, communicator->handle));
    else
        OK(MPI_Scatterv(in, blocks->sent, offsets, MPI_BYTE, out, blocks->received[root], MPI_BYTE,
                        root, communicator->handle));
}

static const struct collective_operations collective_ops = {
    true, run_split, run_barrier, run_broadcast, run_reduce, run_gather, run_scatter};

static void open_mpi(void)
{
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &in_order));
    OK(MPI_Comm_dup(MPI_COMM_WORLD, &by_tag));
    OK(MPI_Buffer_attach(malloc(ATTACHED_BYTES), ATTACHED_BYTES));
    comm = in_order;
    add_message_operations(&message_ops);
    add_world_communicator(
        &(struct communicator){&collective_ops, UES, ME, 0, RCCE_COMM_WORLD, MPI_COMM_WORLD});
}

static const struct step steps[] = {{"MPI from any source", receive_from_any_source, 3, 2},
                                    {"MPI out of order", receive_in_reverse_order, 2, 2},
                                    {"MPI shift", run_shift, 2, 1},
                                    {0}};

const struct interface mpi_interface = {open_mpi, steps};
