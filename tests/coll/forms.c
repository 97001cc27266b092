/* What the random test does not cover: neighbourhoods, restarts of persistent collectives, orders
 * of starts, the reuse of queues, progress of pending collectives in other calls, blocks of
 * unexpected length, and invalid arguments. */
#include "tests/mpi/support/world.h"

#define CHECK_CLASS(call, expected_class)                                                          \
    do {                                                                                           \
        int error_class;                                                                           \
        MPI_Error_class(call, &error_class);                                                       \
        CHECK_EQUAL(error_class, expected_class);                                                  \
    } while (0)

enum { NEIGHBOR_COUNT = 6 };

/* Block i must come from neighbour i, which sent it as block i ^ 1. Dimensions 1 and 2 are periodic
 * and of size 1 or 2, so both their neighbours are one rank. */
static void check_cartesian_neighbors(void)
{
    int depth = world_size % 2 == 0 ? 2 : 1;
    MPI_Comm grid;
    MPI_Cart_create(WORLD, 3, (int[]){world_size / depth, depth, 1}, (int[]){0, 1, 1}, false,
                    &grid);
    int neighbors[NEIGHBOR_COUNT];
    int in[NEIGHBOR_COUNT];
    int counts[NEIGHBOR_COUNT];
    int displacements[NEIGHBOR_COUNT];
    MPI_Aint offsets[NEIGHBOR_COUNT];
    MPI_Datatype types[NEIGHBOR_COUNT];
    for (int index = 0; index < NEIGHBOR_COUNT; index++) {
        MPI_Cart_shift(grid, index / 2, 1, &neighbors[index & ~1], &neighbors[index | 1]);
        in[index] = 10 * world_rank + index;
        counts[index] = 1;
        displacements[index] = index;
        offsets[index] = index * (MPI_Aint)sizeof(int);
        types[index] = MPI_INT;
    }
    for (int variant = 0; variant < 5; variant++) {
        int out[NEIGHBOR_COUNT] = {-1, -1, -1, -1, -1, -1};
        MPI_Request request = MPI_REQUEST_NULL;
        if (variant == 0)
            MPI_Neighbor_allgather(in, 1, MPI_INT, out, 1, MPI_INT, grid);
        else if (variant == 1)
            MPI_Ineighbor_allgatherv(in, 1, MPI_INT, out, counts, displacements, MPI_INT, grid,
                                     &request);
        else if (variant == 2)
            MPI_Ineighbor_alltoall(in, 1, MPI_INT, out, 1, MPI_INT, grid, &request);
        else if (variant == 3)
            MPI_Neighbor_alltoallv(in, counts, displacements, MPI_INT, out, counts, displacements,
                                   MPI_INT, grid);
        else
            MPI_Neighbor_alltoallw(in, counts, offsets, types, out, counts, offsets, types, grid);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int index = 0; index < NEIGHBOR_COUNT; index++)
            CHECK_EQUAL(out[index], neighbors[index] == MPI_PROC_NULL
                                        ? -1
                                        : 10 * neighbors[index] + (variant < 2 ? 0 : index ^ 1));
    }
}

/* Ranks start two persistent collectives in different orders. */
static void check_restarts(void)
{
    int value;
    int sum;
    int maximum;
    MPI_Request requests[2];
    MPI_Allreduce_init(&value, &sum, 1, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL,
                       &requests[world_rank % 2]);
    MPI_Allreduce_init(&value, &maximum, 1, MPI_INT, MPI_MAX, WORLD, MPI_INFO_NULL,
                       &requests[1 - world_rank % 2]);
    for (int round = 0; round < 3; round++) {
        value = round + world_rank;
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        CHECK_EQUAL(sum, world_size * round + world_size * (world_size - 1) / 2);
        CHECK_EQUAL(maximum, round + world_size - 1);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

/* Ranks start collectives on more communicators than there are queues, in different orders. Half
 * of the ranks have one queue less. Each round frees the communicators, and so reuses the queues.
 */
static void check_start_orders(void)
{
    enum { COMM_COUNT = 6, LENGTH = 400 };
    static int sums[COMM_COUNT][LENGTH];
    MPI_Comm half = split_comm(WORLD, world_rank < 2, 0);
    MPI_Request requests[COMM_COUNT] = {MPI_REQUEST_NULL};
    if (world_rank < 2)
        MPI_Ibarrier(half, &requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    MPI_Comm comms[COMM_COUNT];
    for (int round = 0; round < 4; round++) {
        for (int index = 0; round % 2 == 0 && index < COMM_COUNT; index++)
            comms[index] = duplicate_comm(WORLD);
        for (int order = 0; order < COMM_COUNT; order++) {
            int index = round == 0 ? order : (order + world_rank) % COMM_COUNT;
            sums[index][0] = sums[index][LENGTH - 1] = round + 10 * index;
            MPI_Iallreduce(MPI_IN_PLACE, sums[index], LENGTH, MPI_INT, MPI_SUM, comms[index],
                           &requests[index]);
        }
        MPI_Waitall(COMM_COUNT, requests, MPI_STATUSES_IGNORE);
        for (int index = 0; index < COMM_COUNT; index++) {
            CHECK_EQUAL(sums[index][0], world_size * (round + 10 * index));
            CHECK_EQUAL(sums[index][LENGTH - 1], sums[index][0]);
            if (round % 2 != 0)
                MPI_Comm_free(&comms[index]);
        }
    }
    MPI_Comm_free(&half);
}

/* Rank 0 broadcasts, frees the communicator and reserves a queue for another, all before rank 1
 * reads the broadcast from the first queue's lines. */
static void check_late_reader(void)
{
    MPI_Comm first = duplicate_comm(WORLD);
    MPI_Comm second = duplicate_comm(WORLD);
    MPI_Request request;
    MPI_Ibarrier(first, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    int value = world_rank == 1 ? receive_int(0, 0, WORLD) : world_rank == 0 ? 42 : 0;
    MPI_Ibcast(&value, 1, MPI_INT, 0, first, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Comm_free(&first);
    MPI_Ibarrier(second, &request);
    if (world_rank == 0)
        send_int(0, 1, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(value, 42);
    MPI_Comm_free(&second);
}

/* Needs twice the stack that a queue has. */
static void add_with_large_frame(void *in, void *inout, int *, MPI_Datatype *)
{
    volatile int frame[1 << 15];
    for (size_t index = 0; index < COUNT_OF(frame); index += 64)
        frame[index] = *(int *)in;
    *(int *)inout += frame[0];
}

static void check_large_frame(void)
{
    MPI_Op op;
    MPI_Request request;
    int sum = 1;
    MPI_Op_create(add_with_large_frame, true, &op);
    MPI_Iallreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, op, WORLD, &request);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQUAL(sum, world_size);
}

/* Rank 1 starts a broadcast only after rank 0 has returned from starting it, and rank 0 is in a
 * receive until rank 1 has completed it. The datatype is freed meanwhile. */
static void check_progress(MPI_Comm comm)
{
    static int data[5000];
    MPI_Datatype type;
    MPI_Request request;
    MPI_Type_vector(COUNT_OF(data) / 2, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    data[COUNT_OF(data) - 2] = world_rank == 0 ? 42 : 0;
    if (world_rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    MPI_Ibcast(data, 1, type, 0, comm, &request);
    MPI_Type_free(&type);
    if (world_rank == 0)
        MPI_Sendrecv(NULL, 0, MPI_INT, 1, 0, NULL, 0, MPI_INT, 1, 0, comm, MPI_STATUS_IGNORE);
    for (int is_complete = false; !is_complete;)
        MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
    if (world_rank == 1)
        MPI_Send(NULL, 0, MPI_INT, 0, 0, comm);
    CHECK_EQUAL(data[COUNT_OF(data) - 2], 42);
}

/* Rank 1 sends one int more or less than rank 0 expects. */
static void check_unexpected_length(int count, int excess)
{
    static int in[6001];
    static int out[6001];
    int counts[MAX_RANKS] = {0, count};
    int displacements[MAX_RANKS] = {};
    in[count - 2] = in[count - 1] = in[count] = 7;
    out[count - 2] = out[count - 1] = out[count] = 0;
    CHECK_CLASS(MPI_Gatherv(in, world_rank == 1 ? count + excess : 0, MPI_INT, out, counts,
                            displacements, MPI_INT, 0, WORLD),
                world_rank == 0 && excess > 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    CHECK(world_rank != 0 || (out[count - 2] == 7 && out[count - 1] == (excess > 0 ? 7 : 0)));
    counts[1] += excess;
    CHECK_CLASS(MPI_Scatterv(in, counts, displacements, MPI_INT, out, world_rank == 1 ? count : 0,
                             MPI_INT, 0, WORLD),
                world_rank == 1 && excess > 0 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
    CHECK_EQUAL(out[count], 0);
}

static void check_invalid_arguments(void)
{
    int in[MAX_RANKS] = {};
    int out[MAX_RANKS];
    MPI_Request request;
    CHECK_CLASS(MPI_Ibarrier(WORLD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Ibcast(in, 1, MPI_INT, world_size, WORLD, &request), MPI_ERR_ROOT);
    CHECK_CLASS(MPI_Iallreduce(in, in, 1, MPI_INT, MPI_SUM, WORLD, &request), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Allreduce(in, out, 1, MPI_INT, MPI_REPLACE, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Scan_init(in, out, 1, MPI_INT, MPI_NO_OP, WORLD, MPI_INFO_NULL, &request),
                MPI_ERR_OP);
    CHECK_CLASS(MPI_Neighbor_alltoall(in, 1, MPI_INT, out, 1, MPI_INT, WORLD), MPI_ERR_TOPOLOGY);
    in[1] = -1;
    CHECK_CLASS(MPI_Iallgatherv(in, 0, MPI_INT, out, in, in, MPI_INT, WORLD, &request),
                MPI_ERR_COUNT);
}

static void check_fortran_types(void)
{
    float pair[2] = {(float)(world_rank % 2), (float)world_rank};
    MPI_Allreduce(MPI_IN_PLACE, pair, 1, MPI_2REAL, MPI_MAXLOC, WORLD);
    CHECK(pair[0] == 1 && pair[1] == 1);
    int value = world_rank;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INTEGER, MPI_MAX, WORLD);
    CHECK_EQUAL(value, world_size - 1);
    value = world_rank == 1;
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_LOGICAL, MPI_LOR, WORLD);
    CHECK_EQUAL(value, 1);
}

int main(void)
{
    init_world();
    check_cartesian_neighbors();
    check_late_reader();
    check_start_orders();
    check_restarts();
    check_large_frame();
    check_progress(WORLD);
    check_progress(duplicate_comm(WORLD));
    check_fortran_types();
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (int count = 6; count <= 6000; count *= 10) {
        check_unexpected_length(count, 1);
        check_unexpected_length(count, -1);
    }
    check_invalid_arguments();
    return MPI_Finalize();
}
