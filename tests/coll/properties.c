/* Seeded random collectives of MPI, in every form, against results that each rank computes locally.
 * Several non-blocking ones are pending at a time, on communicators that overlap.
 * Arguments: the number of calls, and the maximum number of ints in a call's longest buffer. */
#include "tests/check.h"

#include <mpi.h>
#include <string.h>
#include <sys/param.h>

enum { MAX_RANKS = 48, MAX_PENDING = 4, COMM_COUNT = 10, FILL_PATTERN = 0x5A5A5A5A };

enum kind {
    BARRIER,
    BCAST,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    EXSCAN,
    KIND_COUNT
};
enum form { BLOCKING, NONBLOCKING, PERSISTENT };

/* One call. `in` and `out` have an int at every `spacing` ints; `expected` is `out` after it. */
struct call {
    enum kind kind;
    enum form form;
    uint32_t key;
    MPI_Comm comm;
    int rank, size, peer_count, is_inter;
    int root; /* as this rank passes it */
    bool is_root, is_leaf, is_in_place;
    int count, spacing;
    uint32_t *in, *out, *expected;
    size_t length;
    int send_counts[MAX_RANKS], receive_counts[MAX_RANKS], displacements[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
    MPI_Request request;
};

#define START(blocking, nonblocking, persistent, ...)                                              \
    CHECK_EQUAL(c->form == BLOCKING      ? blocking(__VA_ARGS__)                                   \
                : c->form == NONBLOCKING ? nonblocking(__VA_ARGS__, &c->request)                   \
                                         : persistent(__VA_ARGS__, MPI_INFO_NULL, &c->request),    \
                MPI_SUCCESS)

static uint32_t shared_state = 1, local_state;
static MPI_Datatype spaced_type, triple_type;
static MPI_Op compose_op;

static int next_shared_random(int limit)
{
    return (int)(check_random(&shared_state) % (uint32_t)limit);
}

static uint32_t get_value(const struct call *c, int source, int destination, int index)
{
    return (c->key + (uint32_t)(source * 7919 + destination * 104729)) * 2 + 1 +
           (uint32_t)index * 0x10006;
}

/* Composes the maps x -> low * x + high, modulo 2^16, which is associative but not commutative. */
static uint32_t compose_maps(uint32_t first, uint32_t second)
{
    return (first * second & 0xFFFF) |
           ((first & 0xFFFF0000) * (second & 0xFFFF) + (second & 0xFFFF0000));
}

static void compose_vectors(void *in, void *inout, int *count, MPI_Datatype *type)
{
    int spacing = *type == spaced_type ? 2 : 1;
    int length = *count * (*type == triple_type ? 3 : spacing);
    for (int index = 0; index < length; index += spacing)
        ((uint32_t *)inout)[index] =
            compose_maps(((uint32_t *)in)[index], ((uint32_t *)inout)[index]);
}

static void fill_block(const struct call *c, uint32_t *buffer, int first, int count, int source,
                       int destination)
{
    for (int index = 0; index < count; index++)
        buffer[(first + index) * c->spacing] = get_value(c, source, destination, index);
}

/* Symmetric, as a call in place needs. */
static int get_v_count(const struct call *c, int source, int destination)
{
    uint32_t quarters = (c->key + (uint32_t)(source * destination + source + destination)) % 5;
    return c->count * (int)quarters / 4;
}

static bool is_gather(enum kind kind)
{
    return kind == GATHER || kind == GATHERV;
}

static bool is_scatter(enum kind kind)
{
    return kind == SCATTER || kind == SCATTERV;
}

static bool is_v_variant(enum kind kind)
{
    return kind == GATHERV || kind == SCATTERV || kind == ALLGATHERV || kind >= ALLTOALLV;
}

/* Sets the count and displacement of the block for or from `peer`, and fills in its values. */
static void prepare_block(struct call *c, int peer)
{
    bool is_v = is_v_variant(c->kind);
    bool is_alltoall = c->kind >= ALLTOALL;
    int destination = is_alltoall ? c->rank : 0;
    int first = is_v ? (c->peer_count - 1 - peer) * (c->count + 1) : peer * c->count;
    int count = c->receive_counts[peer] = is_v ? get_v_count(c, peer, destination) : c->count;
    c->displacements[peer] = c->kind == ALLTOALLW ? first * c->spacing * (int)sizeof(int) : first;
    if (is_scatter(c->kind) || is_alltoall)
        fill_block(c, is_alltoall && c->is_in_place ? c->out : c->in, first, count, c->rank, peer);
    else if (c->is_in_place && peer == c->rank)
        fill_block(c, c->out, first, count, c->rank, 0);
    if (!is_scatter(c->kind) && (!is_gather(c->kind) || c->is_root))
        fill_block(c, c->expected, first, count, peer, destination);
}

/* The block of this rank has `own_count` elements. */
static void start_rooted(struct call *c, int own_count, MPI_Datatype type)
{
    const void *in = c->is_in_place && is_gather(c->kind) ? MPI_IN_PLACE : c->in;
    void *out = c->is_in_place && is_scatter(c->kind) ? MPI_IN_PLACE : c->out;
    if (c->kind == GATHER)
        START(MPI_Gather, MPI_Igather, MPI_Gather_init, in, c->count, type, out, c->count, type,
              c->root, c->comm);
    else if (c->kind == GATHERV)
        START(MPI_Gatherv, MPI_Igatherv, MPI_Gatherv_init, in, own_count, type, out,
              c->receive_counts, c->displacements, type, c->root, c->comm);
    else if (c->kind == SCATTER)
        START(MPI_Scatter, MPI_Iscatter, MPI_Scatter_init, in, c->count, type, out, c->count, type,
              c->root, c->comm);
    else
        START(MPI_Scatterv, MPI_Iscatterv, MPI_Scatterv_init, in, c->receive_counts,
              c->displacements, type, out, own_count, type, c->root, c->comm);
}

static void start_allgather(struct call *c, const void *in, int own_count, MPI_Datatype type)
{
    if (c->kind == ALLGATHER)
        START(MPI_Allgather, MPI_Iallgather, MPI_Allgather_init, in, c->count, type, c->out,
              c->count, type, c->comm);
    else
        START(MPI_Allgatherv, MPI_Iallgatherv, MPI_Allgatherv_init, in, own_count, type, c->out,
              c->receive_counts, c->displacements, type, c->comm);
}

static void start_alltoall(struct call *c, const void *in, MPI_Datatype type)
{
    const int *counts = c->receive_counts;
    if (c->kind == ALLTOALL)
        START(MPI_Alltoall, MPI_Ialltoall, MPI_Alltoall_init, in, c->count, type, c->out, c->count,
              type, c->comm);
    else if (c->kind == ALLTOALLV)
        START(MPI_Alltoallv, MPI_Ialltoallv, MPI_Alltoallv_init, in, counts, c->displacements, type,
              c->out, counts, c->displacements, type, c->comm);
    else
        START(MPI_Alltoallw, MPI_Ialltoallw, MPI_Alltoallw_init, in, counts, c->displacements,
              c->types, c->out, counts, c->displacements, c->types, c->comm);
}

static void start_data_movement(struct call *c)
{
    bool is_rooted = c->kind < ALLGATHER;
    c->is_in_place &= c->is_root || !is_rooted;
    MPI_Datatype type = c->spacing == 2 ? spaced_type : MPI_UNSIGNED;
    int own_count = is_v_variant(c->kind) ? get_v_count(c, c->rank, 0) : c->count;
    for (int peer = 0; peer < c->peer_count; peer++) {
        c->types[peer] = type;
        prepare_block(c, peer);
    }
    if (is_scatter(c->kind) && c->is_leaf && !c->is_in_place)
        fill_block(c, c->expected, 0, own_count, c->root, c->rank);
    if (!is_scatter(c->kind) && c->kind < ALLTOALL)
        fill_block(c, c->in, 0, own_count, c->rank, 0);

    const void *in = c->is_in_place ? MPI_IN_PLACE : c->in;
    if (is_rooted)
        start_rooted(c, own_count, type);
    else if (c->kind < ALLTOALL)
        start_allgather(c, in, own_count, type);
    else
        start_alltoall(c, in, type);
}

/* Sets the counts of a reduce-scatter, in elements of `width` ints, and returns their sum. `first`
 * gets the index of this rank's part. */
static int split_vector(struct call *c, int width, int *first)
{
    int block = c->count / width;
    /* Both groups of an inter-communicator must have vectors of one length. */
    if (c->is_inter)
        block = block >= c->size && block >= c->peer_count ? c->peer_count : 0;
    bool is_v = c->kind == REDUCE_SCATTER && !c->is_inter;
    int total = 0;
    for (int rank = 0; rank < c->size; total += c->receive_counts[rank++]) {
        c->receive_counts[rank] = is_v ? get_v_count(c, rank, 0) / width : block;
        if (rank == c->rank)
            *first = total;
    }
    return total;
}

/* Stores the `count` ints of the result that begin at index `first` as expected. */
static void compute_result(const struct call *c, MPI_Op op, int first, int count)
{
    int rank_count = c->kind == SCAN ? c->rank + 1 : c->kind == EXSCAN ? c->rank : c->peer_count;
    if (rank_count == 0 || (c->kind == REDUCE && !c->is_root))
        return;
    for (int index = 0; index < count; index++) {
        uint32_t result = get_value(c, 0, 0, first + index);
        for (int rank = 1; rank < rank_count; rank++) {
            uint32_t value = get_value(c, rank, 0, first + index);
            result = op == MPI_SUM ? result + value : compose_maps(result, value);
        }
        c->expected[index * c->spacing] = result;
    }
}

static void start_reduce_scatter(struct call *c, const void *in, MPI_Datatype type, MPI_Op op)
{
    if (c->kind == REDUCE_SCATTER)
        START(MPI_Reduce_scatter, MPI_Ireduce_scatter, MPI_Reduce_scatter_init, in, c->out,
              c->receive_counts, type, op, c->comm);
    else
        START(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, MPI_Reduce_scatter_block_init,
              in, c->out, c->receive_counts[0], type, op, c->comm);
}

static void start_vector_reduction(struct call *c, const void *in, int count, MPI_Datatype type,
                                   MPI_Op op)
{
    if (c->kind == REDUCE)
        START(MPI_Reduce, MPI_Ireduce, MPI_Reduce_init, in, c->out, count, type, op, c->root,
              c->comm);
    else if (c->kind == ALLREDUCE)
        START(MPI_Allreduce, MPI_Iallreduce, MPI_Allreduce_init, in, c->out, count, type, op,
              c->comm);
    else if (c->kind == SCAN)
        START(MPI_Scan, MPI_Iscan, MPI_Scan_init, in, c->out, count, type, op, c->comm);
    else
        START(MPI_Exscan, MPI_Iexscan, MPI_Exscan_init, in, c->out, count, type, op, c->comm);
}

/* `variant` selects a sum, or a composition of one int, of three, or of one with gaps. */
static void start_reduction(struct call *c, int variant)
{
    MPI_Op op = variant < 3 ? MPI_SUM : compose_op;
    MPI_Datatype type = variant == 4 ? triple_type : variant == 5 ? spaced_type : MPI_UNSIGNED;
    int width = type == triple_type ? 3 : 1;
    c->spacing = type == spaced_type ? 2 : 1;
    bool is_scattered = c->kind == REDUCE_SCATTER || c->kind == REDUCE_SCATTER_BLOCK;
    int first = 0;
    int total = is_scattered ? split_vector(c, width, &first) : c->count / width;
    c->is_in_place &= c->kind != REDUCE || c->is_root;
    fill_block(c, c->is_in_place ? c->out : c->in, 0, total * width, c->rank, 0);
    memcpy(c->expected, c->out, c->length * sizeof(uint32_t));
    compute_result(c, op, first * width,
                   (is_scattered ? c->receive_counts[c->rank] : total) * width);

    const void *in = c->is_in_place ? MPI_IN_PLACE : c->in;
    if (is_scattered)
        start_reduce_scatter(c, in, type, op);
    else
        start_vector_reduction(c, in, total, type, op);
}

static void start_broadcast(struct call *c)
{
    if (c->is_root)
        fill_block(c, c->out, 0, c->count, 0, 0);
    if (c->is_root || c->is_leaf)
        fill_block(c, c->expected, 0, c->count, 0, 0);
    START(MPI_Bcast, MPI_Ibcast, MPI_Bcast_init, c->out, c->count,
          c->spacing == 2 ? spaced_type : MPI_UNSIGNED, c->root, c->comm);
}

/* Takes the same numbers from the shared PRNG on every rank, whatever its communicator. */
static void start_call(struct call *c, MPI_Comm comm, int max_length, bool is_in_first_group)
{
    *c = (struct call){.comm = comm, .request = MPI_REQUEST_NULL};
    MPI_Comm_rank(comm, &c->rank);
    MPI_Comm_size(comm, &c->size);
    MPI_Comm_test_inter(comm, &c->is_inter);
    c->peer_count = c->size;
    if (c->is_inter)
        MPI_Comm_remote_size(comm, &c->peer_count);
    c->kind = (enum kind)next_shared_random(c->is_inter ? SCAN : KIND_COUNT);
    c->form = (enum form)(next_shared_random(5) % 3);
    c->key = check_random(&shared_state);
    c->is_in_place = next_shared_random(3) == 0 && !c->is_inter;
    c->spacing = check_random(&local_state) % 3 == 0 ? 2 : 1;

    int root = next_shared_random(MAX_RANKS);
    bool has_root = !c->is_inter || (c->key % 2 == 0) == is_in_first_group;
    c->is_root = has_root && root % c->size == c->rank;
    c->is_leaf = !c->is_inter || !has_root;
    c->root = c->is_leaf ? root % c->peer_count : c->is_root ? MPI_ROOT : MPI_PROC_NULL;

    bool is_vector =
        c->kind == BCAST || c->kind == REDUCE || c->kind == ALLREDUCE || c->kind >= SCAN;
    int block_count = is_vector ? 1 : MAX(c->size, c->peer_count);
    int limit = (int[]){3, 9, 18, 70, 400, max_length}[next_shared_random(6)];
    c->count = next_shared_random(MIN(limit, max_length / block_count) + 1);
    c->length = 2 * (size_t)(block_count * (c->count + 1));
    c->in = malloc(3 * c->length * sizeof(uint32_t));
    CHECK(c->in != NULL);
    memset(c->in, FILL_PATTERN & 0xFF, 3 * c->length * sizeof(uint32_t));
    c->out = c->in + c->length;
    c->expected = c->out + c->length;

    int variant = next_shared_random(6);
    if (c->kind == BARRIER)
        START(MPI_Barrier, MPI_Ibarrier, MPI_Barrier_init, comm);
    else if (c->kind == BCAST)
        start_broadcast(c);
    else if (c->kind < REDUCE)
        start_data_movement(c);
    else
        start_reduction(c, variant);
    if (c->form == PERSISTENT)
        MPI_Start(&c->request);
}

static void finish_call(struct call *c)
{
    if (c->in == NULL)
        return;
    CHECK_EQUAL(MPI_Wait(&c->request, MPI_STATUS_IGNORE), MPI_SUCCESS);
    if (c->form == PERSISTENT)
        MPI_Request_free(&c->request);
    size_t index = 0;
    while (index < c->length && c->out[index] == c->expected[index])
        index++;
    if (index != c->length)
        fprintf(stderr,
                "kind %d, form %d, rank %d of %d, inter %d, root %d, count %d, spacing %d, in "
                "place %d\n",
                c->kind, c->form, c->rank, c->size, c->is_inter, c->root, c->count, c->spacing,
                c->is_in_place);
    CHECK_EQUAL(index, c->length);
    free(c->in);
    c->in = NULL;
}

int main(int argc, char **argv)
{
    static struct call calls[MAX_PENDING];
    MPI_Init(&argc, &argv);
    CHECK_EQUAL(argc, 3);
    int rank;
    int size;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    local_state = 77 + (uint32_t)rank * 1001;
    shared_state += (uint32_t)size;
    MPI_Type_create_resized(MPI_UNSIGNED, 0, 2 * sizeof(int), &spaced_type);
    MPI_Type_contiguous(3, MPI_UNSIGNED, &triple_type);
    MPI_Type_commit(&spaced_type);
    MPI_Type_commit(&triple_type);
    MPI_Op_create(compose_vectors, false, &compose_op);

    /* There are more smaller groups than teams. */
    MPI_Comm comms[COMM_COUNT] = {MPI_COMM_WORLD};
    bool is_in_first_group = rank < size / 3 + 1;
    int colors[COMM_COUNT] = {0,        0,        is_in_first_group, rank == 0,    rank % 2,
                              rank / 6, rank % 6, rank == size - 1,  rank % 3 == 0};
    for (int index = 1; index < COMM_COUNT - 1; index++)
        MPI_Comm_split(MPI_COMM_WORLD, colors[index], index % 2 != 0 ? -rank : rank, &comms[index]);
    comms[COMM_COUNT - 1] = MPI_COMM_WORLD;
    if (size > 1)
        MPI_Intercomm_create(comms[2], 0, MPI_COMM_WORLD, is_in_first_group ? size / 3 + 1 : 0, 0,
                             &comms[COMM_COUNT - 1]);

    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        struct call *call = &calls[check_random(&local_state) % MAX_PENDING];
        finish_call(call);
        int index = next_shared_random(COMM_COUNT + 4);
        start_call(call, comms[index < COMM_COUNT ? index : 0], (int)strtol(argv[2], NULL, 10),
                   is_in_first_group);
        /* Creating a communicator releases the teams. */
        if (next_shared_random(60) == 0) {
            MPI_Comm duplicate;
            MPI_Comm_dup(MPI_COMM_WORLD, &duplicate);
            MPI_Comm_free(&duplicate);
        }
    }
    for (int index = 0; index < MAX_PENDING; index++)
        finish_call(&calls[index]);
    return MPI_Finalize();
}
