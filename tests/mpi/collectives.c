/* The collectives that move data: in one group and across two, with and without gaps. */
#include "tests/mpi/support/world.h"

#define MAX_BLOCK 3
#define CAPACITY  (2 * MAX_RANKS * (MAX_BLOCK + 1))

/* The current test case. Blocks are sent as ints, and received as `type`. */
static MPI_Comm comm;
static MPI_Datatype type;
static int spacing, rank, peer_count, inter;
static int out[CAPACITY], in[CAPACITY];
static int counts[MAX_RANKS], displacements[MAX_RANKS];

/* `destination` is the destination's rank, or 0 if all get the same. */
static int get_value(int from, int destination, int i)
{
    return 1 + from * 10000 + destination * 100 + i;
}

/* The v variants' blocks lie in reverse order, with gaps between them. */
static void init_layout(bool is_regular, int destination)
{
    memset(in, 0, sizeof in);
    for (int peer = 0; peer < peer_count; peer++) {
        counts[peer] = is_regular ? MAX_BLOCK : (peer + destination) % (MAX_BLOCK + 1);
        displacements[peer] =
            is_regular ? peer * MAX_BLOCK : (peer_count - 1 - peer) * (MAX_BLOCK + 1);
        for (int i = 0; i < counts[peer]; i++)
            out[displacements[peer] + i] = get_value(rank, peer, i);
    }
}

static void check_block(int displacement, int count, int from, int destination)
{
    for (int i = 0; i < count; i++) {
        CHECK_EQUAL(in[(displacement + i) * spacing], get_value(from, destination, i));
        CHECK(spacing == 1 || in[(displacement + i) * spacing + 1] == 0);
    }
}

static void check_blocks(int destination)
{
    for (int peer = 0; peer < peer_count; peer++)
        check_block(displacements[peer], counts[peer], peer, destination);
}

static void put_in_place(int peer, int destination)
{
    for (int i = 0; i < counts[peer]; i++)
        in[(displacements[peer] + i) * spacing] = get_value(rank, destination, i);
}

static void check_gathers(int root, bool is_root, bool is_regular, bool in_place)
{
    int own_block[MAX_BLOCK] = {get_value(rank, 0, 0), get_value(rank, 0, 1),
                                get_value(rank, 0, 2)};
    int count = is_regular ? MAX_BLOCK : rank % (MAX_BLOCK + 1);
    for (int to_all = 0; to_all <= 1; to_all++) {
        const void *source = in_place && (to_all || is_root) ? MPI_IN_PLACE : own_block;
        init_layout(is_regular, 0);
        if (in_place)
            put_in_place(rank, 0);
        if (to_all && is_regular)
            MPI_Allgather(source, count, MPI_INT, in, count, type, comm);
        else if (to_all)
            MPI_Allgatherv(source, count, MPI_INT, in, counts, displacements, type, comm);
        else if (is_regular)
            MPI_Gather(source, count, MPI_INT, in, count, type, root, comm);
        else
            MPI_Gatherv(source, count, MPI_INT, in, counts, displacements, type, root, comm);
        if (to_all || is_root)
            check_blocks(0);
    }
}

static void check_scatter(int root, bool is_root, bool is_regular, bool in_place)
{
    int count = is_regular ? MAX_BLOCK : rank % (MAX_BLOCK + 1);
    void *target = in_place && is_root ? MPI_IN_PLACE : in;
    init_layout(is_regular, 0);
    if (is_regular)
        MPI_Scatter(out, count, MPI_INT, target, count, type, root, comm);
    else
        MPI_Scatterv(out, counts, displacements, MPI_INT, target, count, type, root, comm);
    if (root >= 0 && target == in)
        check_block(0, count, root, rank);
}

static void check_alltoall(bool is_regular, bool in_place)
{
    const void *source = in_place ? MPI_IN_PLACE : out;
    MPI_Datatype types[2][MAX_RANKS];
    int offsets[2][MAX_RANKS];
    for (int is_w_variant = 0; is_w_variant <= 1; is_w_variant++) {
        init_layout(is_regular, rank);
        for (int peer = 0; peer < peer_count; peer++) {
            types[0][peer] = MPI_INT;
            types[1][peer] = type;
            offsets[0][peer] = displacements[peer] * (int)sizeof(int);
            offsets[1][peer] = offsets[0][peer] * spacing;
            if (in_place)
                put_in_place(peer, peer);
        }
        if (is_w_variant)
            MPI_Alltoallw(source, counts, offsets[0], types[0], in, counts, offsets[1], types[1],
                          comm);
        else if (is_regular)
            MPI_Alltoall(source, MAX_BLOCK, MPI_INT, in, MAX_BLOCK, type, comm);
        else
            MPI_Alltoallv(source, counts, displacements, MPI_INT, in, counts, displacements, type,
                          comm);
        check_blocks(rank);
    }
}

static void check_collectives(MPI_Comm tested_comm, int root)
{
    comm = tested_comm;
    rank = get_rank(comm);
    MPI_Comm_test_inter(comm, &inter);
    peer_count = inter ? world_size - get_size(comm) : get_size(comm);
    bool is_root = root == (inter ? MPI_ROOT : rank);
    for (spacing = 1; spacing <= 2; spacing++) {
        type = spacing == 1 ? MPI_INT : create_spaced_int();
        init_layout(true, 0);
        if (is_root)
            put_in_place(0, 0);
        MPI_Bcast(in, MAX_BLOCK, type, root, comm);
        if (root != MPI_PROC_NULL)
            check_block(0, MAX_BLOCK, is_root ? rank : root, 0);
        for (int variant = 0; variant < (inter ? 2 : 4); variant++) {
            check_gathers(root, is_root, variant % 2, variant / 2);
            check_scatter(root, is_root, variant % 2, variant / 2);
            check_alltoall(variant % 2, variant / 2);
        }
    }
}

/* No rank leaves a barrier before the last has entered it. */
static void check_barrier(MPI_Comm tested_comm)
{
    double entry_time = MPI_Wtime();
    double last_entry_time;
    MPI_Barrier(tested_comm);
    double exit_time = MPI_Wtime();
    MPI_Allreduce(&entry_time, &last_entry_time, 1, MPI_DOUBLE, MPI_MAX, WORLD);
    CHECK(exit_time >= last_entry_time);
}

int main(void)
{
    init_world();
    /* The collectives' own messages must not match this. */
    MPI_Request wildcard;
    int wildcard_value = 0;
    MPI_Irecv(&wildcard_value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &wildcard);
    check_collectives(WORLD, world_size - 1);
    check_barrier(WORLD);
    check_collectives(split_comm(WORLD, world_rank % 3 == 0, -world_rank), 0);
    if (world_size > 2) {
        MPI_Comm intercomm = create_intercomm(2, false, true);
        check_collectives(intercomm, world_rank >= 2   ? 1
                                     : world_rank == 1 ? MPI_ROOT
                                                       : MPI_PROC_NULL);
        check_barrier(intercomm);
    }
    send_int(42, world_rank, 0, WORLD);
    MPI_Wait(&wildcard, MPI_STATUS_IGNORE);
    CHECK_EQUAL(wildcard_value, 42);
    return MPI_Finalize();
}
