/* Times collectives beyond those of bench_rcce and bench_mpi: on sub-communicators, the v variants,
 * scans, and the non-blocking, persistent and neighbourhood forms. `bytes` is one rank's block or
 * vector, of doubles.
 *
 * `members` is the size of the communicator, or 0 for MPI_COMM_WORLD. With `split` 0 it has the
 * first UEs and the rest are idle. With 1 and 2 all UEs take part, in the rows or the columns of a
 * grid. In the v variants every third rank has a block of half the length, where that is possible.
 */
#include <RCCE.h>
#include <creekbed/bench.h>
#include <mpi.h>
#include <stdlib.h>

enum { BYTES, MEMBERS, SPLIT };
enum { FIRST_UES, ROWS, COLUMNS };

struct workload {
    double *in, *out; /* a block for each rank */
    int count;        /* of a block */
    int rank, size;
    MPI_Comm comm;
    MPI_Request request;
    int counts[RCCE_MAXNP], own_counts[RCCE_MAXNP], displacements[RCCE_MAXNP];
    RCCE_COMM rcce_comm;
};

static int get_color(int ue, void *context)
{
    const long *values = context;
    if (values[MEMBERS] == 0)
        return 0;
    if (values[SPLIT] == COLUMNS)
        return (int)(ue % (RCCE_num_ues() / values[MEMBERS]));
    return values[SPLIT] == ROWS ? (int)(ue / values[MEMBERS]) : ue >= values[MEMBERS];
}

static double get_input(int rank, int index)
{
    return rank * 100000 + index + 1;
}

static bool set_up(struct creek_bench_trial *trial)
{
    struct workload *w = trial->state;
    if (trial->value[MEMBERS] > RCCE_num_ues() || trial->value[BYTES] % (long)sizeof(double) != 0)
        return false;
    int color = get_color(RCCE_ue(), trial->value);
    if (trial->value[SPLIT] == FIRST_UES && color != 0)
        trial->role = CREEK_BENCH_IDLE;
    w->comm = MPI_COMM_WORLD;
    w->request = MPI_REQUEST_NULL;
    RCCE_comm_split(get_color, trial->value, &w->rcce_comm);
    if (trial->value[MEMBERS] != 0)
        MPI_Comm_split(MPI_COMM_WORLD, color, 0, &w->comm);
    MPI_Comm_rank(w->comm, &w->rank);
    MPI_Comm_size(w->comm, &w->size);
    w->count = (int)(trial->value[BYTES] / (long)sizeof(double));
    for (int rank = 0; rank < w->size; rank++) {
        w->counts[rank] = rank % 3 == 2 ? (w->count + 1) / 2 : w->count;
        w->displacements[rank] = rank * w->count;
    }
    for (int rank = 0; rank < w->size; rank++)
        w->own_counts[rank] = w->counts[w->rank];
    int total = (w->size + 4) * (w->count + 4) / 4 * 4;
    w->in = aligned_alloc(32, 2 * (size_t)total * sizeof(double));
    if (w->in == NULL)
        exit(1);
    w->out = w->in + total;
    for (int index = 0; index < total; index++) {
        CREEK_BENCH_SINK(w->in[index] + w->out[index]);
        w->in[index] = get_input(w->rank, index);
        w->out[index] = 0;
    }
    trial->warmup = 2;
    trial->samples = w->count <= 8 ? 5 : 3;
    return true;
}

/* Replaces the communicator by a periodic grid of two dimensions. */
static bool set_up_torus(struct creek_bench_trial *trial)
{
    struct workload *w = trial->state;
    if (trial->value[MEMBERS] != 0 || !set_up(trial))
        return false;
    int dimensions[2] = {};
    MPI_Dims_create(w->size, 2, dimensions);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dimensions, (int[]){true, true}, false, &w->comm);
    return true;
}

static bool set_up_persistent(struct creek_bench_trial *trial)
{
    struct workload *w = trial->state;
    return set_up(trial) && MPI_Allreduce_init(w->in, w->out, w->count, MPI_DOUBLE, MPI_SUM,
                                               w->comm, MPI_INFO_NULL, &w->request) == MPI_SUCCESS;
}

/* Whether `block` of `out` begins with `count` elements of the input of `source`, from its block
 * `source_block`. */
static bool has_block(const struct workload *w, int block, int source, int source_block, int count)
{
    for (int index = 0; index < count; index++)
        if (w->out[block * w->count + index] != get_input(source, source_block * w->count + index))
            return false;
    return true;
}

static bool has_all_blocks(const struct workload *w, int source_block, const int *counts)
{
    for (int rank = 0; rank < w->size; rank++)
        if (!has_block(w, rank, rank, source_block, counts != NULL ? counts[rank] : w->count))
            return false;
    return true;
}

/* Whether `out` has the sum of block `block` over the first `rank_count` ranks. */
static bool has_sum(const struct workload *w, int rank_count, int block)
{
    for (int index = 0; index < w->count; index++) {
        int element = block * w->count + index;
        if (w->out[index] !=
            (get_input(0, element) + get_input(rank_count - 1, element)) / 2 * rank_count)
            return false;
    }
    return true;
}

static bool has_left_neighbor_block(const struct workload *w)
{
    int left;
    int right;
    MPI_Cart_shift(w->comm, 0, 1, &left, &right);
    return has_block(w, 0, left, 1, w->count);
}

static bool tear_down(struct creek_bench_trial *trial, bool is_correct)
{
    struct workload *w = trial->state;
    if (w->request != MPI_REQUEST_NULL)
        MPI_Request_free(&w->request);
    if (w->comm != MPI_COMM_WORLD)
        MPI_Comm_free(&w->comm);
    free(w->in);
    return is_correct || trial->role == CREEK_BENCH_IDLE;
}

#define BLOCK(buffer)     w->buffer, w->count, MPI_DOUBLE
#define OWN_V(buffer)     w->buffer, w->counts[w->rank], MPI_DOUBLE
#define V_BLOCKS(buffer)  w->buffer, w->counts, w->displacements, MPI_DOUBLE
#define SUM               w->in, w->out, w->count, MPI_DOUBLE, MPI_SUM, w->comm
#define BROADCAST_DATA    (w->rank == 0 ? w->in : w->out)
#define BROADCAST         BROADCAST_DATA, w->count, MPI_DOUBLE, 0, w->comm
#define HAS_BROADCAST     (w->rank == 0 || has_block(w, 0, 0, 0, w->count))
#define WAITED(call, ...) (call(__VA_ARGS__, &w->request), MPI_Wait(&w->request, MPI_STATUS_IGNORE))

/* Each row: the case, the function under test, the set-up, the call, and the check of its result.
 */
/* clang-format off */
#define BENCHMARKS(X) \
    X(barrier, RCCE_barrier, set_up, RCCE_barrier(&w->rcce_comm), true) \
    X(bcast, RCCE_bcast, set_up, \
      RCCE_bcast((char *)BROADCAST_DATA, (size_t)w->count * 8, 0, w->rcce_comm), HAS_BROADCAST) \
    X(allreduce, RCCE_allreduce, set_up, \
      RCCE_allreduce((char *)w->in, (char *)w->out, w->count, RCCE_DOUBLE, RCCE_SUM, w->rcce_comm), \
      has_sum(w, w->size, 0)) \
    X(barrier, MPI_Barrier, set_up, MPI_Barrier(w->comm), true) \
    X(bcast, MPI_Bcast, set_up, MPI_Bcast(BROADCAST), HAS_BROADCAST) \
    X(allreduce, MPI_Allreduce, set_up, MPI_Allreduce(SUM), has_sum(w, w->size, 0)) \
    X(scan, MPI_Scan, set_up, MPI_Scan(SUM), has_sum(w, w->rank + 1, 0)) \
    X(reduce_scatter, MPI_Reduce_scatter_block, set_up, MPI_Reduce_scatter_block(SUM), \
      has_sum(w, w->size, w->rank)) \
    X(gather, MPI_Gather, set_up, MPI_Gather(BLOCK(in), BLOCK(out), 0, w->comm), \
      w->rank != 0 || has_all_blocks(w, 0, NULL)) \
    X(gatherv, MPI_Gatherv, set_up, MPI_Gatherv(OWN_V(in), V_BLOCKS(out), 0, w->comm), \
      w->rank != 0 || has_all_blocks(w, 0, w->counts)) \
    X(scatter, MPI_Scatter, set_up, MPI_Scatter(BLOCK(in), BLOCK(out), 0, w->comm), \
      has_block(w, 0, 0, w->rank, w->count)) \
    X(scatterv, MPI_Scatterv, set_up, MPI_Scatterv(V_BLOCKS(in), OWN_V(out), 0, w->comm), \
      has_block(w, 0, 0, w->rank, w->counts[w->rank])) \
    X(allgather, MPI_Allgather, set_up, MPI_Allgather(BLOCK(in), BLOCK(out), w->comm), \
      has_all_blocks(w, 0, NULL)) \
    X(allgatherv, MPI_Allgatherv, set_up, MPI_Allgatherv(OWN_V(in), V_BLOCKS(out), w->comm), \
      has_all_blocks(w, 0, w->counts)) \
    X(alltoall, MPI_Alltoall, set_up, MPI_Alltoall(BLOCK(in), BLOCK(out), w->comm), \
      has_all_blocks(w, w->rank, NULL)) \
    X(alltoallv, MPI_Alltoallv, set_up, \
      MPI_Alltoallv(w->in, w->own_counts, w->displacements, MPI_DOUBLE, V_BLOCKS(out), w->comm), \
      has_all_blocks(w, w->rank, w->counts)) \
    X(ibarrier, MPI_Ibarrier, set_up, WAITED(MPI_Ibarrier, w->comm), true) \
    X(ibcast, MPI_Ibcast, set_up, WAITED(MPI_Ibcast, BROADCAST), HAS_BROADCAST) \
    X(iallreduce, MPI_Iallreduce, set_up, WAITED(MPI_Iallreduce, SUM), has_sum(w, w->size, 0)) \
    X(iallgather, MPI_Iallgather, set_up, WAITED(MPI_Iallgather, BLOCK(in), BLOCK(out), w->comm), \
      has_all_blocks(w, 0, NULL)) \
    X(ialltoall, MPI_Ialltoall, set_up, WAITED(MPI_Ialltoall, BLOCK(in), BLOCK(out), w->comm), \
      has_all_blocks(w, w->rank, NULL)) \
    X(persistent_allreduce, MPI_Allreduce_init, set_up_persistent, \
      (MPI_Start(&w->request), MPI_Wait(&w->request, MPI_STATUS_IGNORE)), has_sum(w, w->size, 0)) \
    X(neighbor_alltoall, MPI_Neighbor_alltoall, set_up_torus, \
      MPI_Neighbor_alltoall(BLOCK(in), BLOCK(out), w->comm), has_left_neighbor_block(w))
/* clang-format on */

#define DEFINE_FUNCTIONS(group, function, start, call, check)                                      \
    static void run_##function(struct creek_bench_trial *trial)                                    \
    {                                                                                              \
        struct workload *w = trial->state;                                                         \
        call;                                                                                      \
    }                                                                                              \
    static bool check_##function(struct creek_bench_trial *trial)                                  \
    {                                                                                              \
        [[maybe_unused]] const struct workload *w = trial->state;                                  \
        return tear_down(trial, check);                                                            \
    }
BENCHMARKS(DEFINE_FUNCTIONS)

#define DECLARE_BENCHMARK(group, function, start, call, check)                                     \
    {.name = #group "/" #function,                                                                 \
     .mode = CREEK_BENCH_SLOWEST_CORE,                                                             \
     .state_bytes = sizeof(struct workload),                                                       \
     .parameters = {{"bytes", "8"}, {"members", "0"}, {"split", "0"}},                             \
     .setup = (start),                                                                             \
     .run = run_##function,                                                                        \
     .teardown = check_##function},
static const struct creek_bench benches[] = {BENCHMARKS(DECLARE_BENCHMARK)};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    RCCE_init(&argc, &argv);
    int status = creek_bench_main(argc, argv, benches, sizeof benches / sizeof *benches);
    MPI_Finalize();
    return status;
}
