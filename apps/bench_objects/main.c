/* Times MPI's datatypes against the C loops that they replace, and the calls that create and query
 * datatypes, communicators and topologies. */
#include <creekbed/bench.h>
#include <mpi.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define WORLD  MPI_COMM_WORLD
#define STRIDE 3 /* array elements for each one selected */

struct particle {
    double position[2];
    double scratch; /* not sent */
    int id;
};

struct packed_particle {
    double position[2];
    int id;
};

enum layout { VECTOR, INDEXED, SUBARRAY, STRUCT };

struct state {
    enum layout layout;
    int count; /* doubles, or particles */
    int *indices;
    double *array;
    char *packed;
    int packed_bytes;
    MPI_Datatype type;
    MPI_Comm grid;
    int rank, size;
};

/* The subarray is an 8-row face of an array of three dimensions. */
static MPI_Datatype create_type(const struct state *state)
{
    MPI_Datatype type;
    if (state->layout == VECTOR) {
        MPI_Type_vector(state->count, 1, STRIDE, MPI_DOUBLE, &type);
    } else if (state->layout == INDEXED) {
        MPI_Type_create_indexed_block(state->count, 1, state->indices, MPI_DOUBLE, &type);
    } else if (state->layout == SUBARRAY) {
        int width = state->count / 8;
        MPI_Type_create_subarray(3, (int[]){8, width + 1, STRIDE}, (int[]){8, width, 1},
                                 (int[]){0, 0, 0}, MPI_ORDER_C, MPI_DOUBLE, &type);
    } else {
        MPI_Datatype particle;
        MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){0, offsetof(struct particle, id)},
                               (MPI_Datatype[]){MPI_DOUBLE, MPI_INT}, &particle);
        MPI_Type_contiguous(state->count, particle, &type);
        MPI_Type_free(&particle);
    }
    MPI_Type_commit(&type);
    return type;
}

#define MOVE(is_packing, packed, member)                                                           \
    ((is_packing) ? ((packed) = (member)) : ((member) = (packed)))

/* The loops that a program would have in place of each datatype. */
__attribute__((always_inline)) static inline void copy_by_loop(const struct state *state,
                                                               bool is_packing)
{
    double *restrict packed = (double *)state->packed;
    double *restrict array = state->array;
    const int *indices = state->indices;
    int count = state->count;
    if (state->layout == VECTOR) {
        for (int i = 0; i < count; i++)
            MOVE(is_packing, packed[i], array[i * STRIDE]);
    } else if (state->layout == INDEXED) {
        for (int i = 0; i < count; i++)
            MOVE(is_packing, packed[i], array[indices[i]]);
    } else if (state->layout == SUBARRAY) {
        for (int row = 0, width = count / 8; row < 8; row++)
            for (int i = 0; i < width; i++)
                MOVE(is_packing, packed[row * width + i], array[(row * (width + 1) + i) * STRIDE]);
    } else {
        struct particle *particles = (struct particle *)array;
        struct packed_particle *records = (struct packed_particle *)packed;
        for (int i = 0; i < count; i++) {
            MOVE(is_packing, records[i].position[0], particles[i].position[0]);
            MOVE(is_packing, records[i].position[1], particles[i].position[1]);
            MOVE(is_packing, records[i].id, particles[i].id);
        }
    }
}

static void pack_by_loop(struct creek_bench_trial *trial)
{
    copy_by_loop(trial->state, true);
}

static void unpack_by_loop(struct creek_bench_trial *trial)
{
    copy_by_loop(trial->state, false);
}

static void pack_by_type(struct creek_bench_trial *trial)
{
    const struct state *state = trial->state;
    MPI_Pack(state->array, 1, state->type, state->packed, state->packed_bytes, &(int){0}, WORLD);
}

static void unpack_by_type(struct creek_bench_trial *trial)
{
    const struct state *state = trial->state;
    MPI_Unpack(state->packed, state->packed_bytes, &(int){0}, state->array, 1, state->type, WORLD);
}

static void pingpong_by_loop(struct creek_bench_trial *trial)
{
    const struct state *state = trial->state;
    for (int sender = 0; sender < 2 && state->rank < 2; sender++) {
        if (state->rank == sender) {
            pack_by_loop(trial);
            MPI_Send(state->packed, state->packed_bytes, MPI_BYTE, 1 - sender, 0, WORLD);
        } else {
            MPI_Recv(state->packed, state->packed_bytes, MPI_BYTE, sender, 0, WORLD,
                     MPI_STATUS_IGNORE);
            unpack_by_loop(trial);
        }
    }
}

static void pingpong_by_type(struct creek_bench_trial *trial)
{
    const struct state *state = trial->state;
    for (int sender = 0; sender < 2 && state->rank < 2; sender++) {
        if (state->rank == sender)
            MPI_Send(state->array, 1, state->type, 1 - sender, 0, WORLD);
        else
            MPI_Recv(state->array, 1, state->type, sender, 0, WORLD, MPI_STATUS_IGNORE);
    }
}

static void pack_scalar(struct creek_bench_trial *trial)
{
    struct state *state = trial->state;
    MPI_Pack(&state->rank, 1, MPI_INT, &state->count, sizeof state->count, &(int){0}, WORLD);
}

static void create_and_free_type(struct creek_bench_trial *trial)
{
    MPI_Type_free(&(MPI_Datatype){create_type(trial->state)});
}

static bool setup_ranks(struct creek_bench_trial *trial)
{
    struct state *state = trial->state;
    MPI_Comm_rank(WORLD, &state->rank);
    MPI_Comm_size(WORLD, &state->size);
    trial->warmup = 1;
    trial->samples = 3;
    return true;
}

/* Both buffers start in the caches, which favours the loops: their stores would not fetch a line.
 */
static bool setup_type(struct creek_bench_trial *trial)
{
    struct state *state = trial->state;
    state->layout = (enum layout)trial->value[0];
    state->count = (int)trial->value[1];
    if (state->layout > STRUCT || state->count < 8 || state->count % 8 != 0)
        return false;
    int length = (state->count + 8) * (STRIDE + 1);
    state->indices = malloc((size_t)state->count * sizeof *state->indices);
    state->array = malloc((size_t)length * sizeof *state->array);
    size_t capacity = (size_t)state->count * sizeof(struct packed_particle);
    state->packed = malloc(capacity);
    if (state->indices == NULL || state->array == NULL || state->packed == NULL)
        abort();
    for (int i = 0; i < state->count; i++)
        state->indices[i] = i * STRIDE + i * i % 7 % STRIDE;
    for (int i = 0; i < length; i++) {
        CREEK_BENCH_SINK(state->array[i]);
        state->array[i] = i;
    }
    state->type = create_type(state);
    MPI_Type_size(state->type, &state->packed_bytes);
    pack_by_type(trial);
    setup_ranks(trial);
    trial->warmup = 3;
    return true;
}

static bool setup_pair(struct creek_bench_trial *trial)
{
    int size;
    MPI_Comm_size(WORLD, &size);
    if (size < 2 || !setup_type(trial))
        return false;
    /* A sample is one round trip, and the first few may grow the heap for an unexpected message. */
    trial->warmup = 4;
    return true;
}

/* Checks that the loop and the datatype pack the same bytes. */
static bool teardown_type(struct creek_bench_trial *trial)
{
    struct state *state = trial->state;
    char *actual = state->packed;
    pack_by_type(trial);
    state->packed = malloc((size_t)state->packed_bytes);
    if (state->packed == NULL)
        abort();
    pack_by_loop(trial);
    bool is_equal = memcmp(actual, state->packed, (size_t)state->packed_bytes) == 0;
    MPI_Type_free(&state->type);
    free(actual);
    free(state->packed);
    free(state->array);
    free(state->indices);
    return is_equal;
}

static void duplicate_comm(struct creek_bench_trial *)
{
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_free(&comm);
}

static void split_comm(struct creek_bench_trial *trial)
{
    const struct state *state = trial->state;
    MPI_Comm comm;
    MPI_Comm_split(WORLD, state->rank % 2, state->rank, &comm);
    MPI_Comm_free(&comm);
}

/* The parameters are ndims, periodic and reorder. */
static bool setup_grid(struct creek_bench_trial *trial)
{
    struct state *state = trial->state;
    int dims[3] = {};
    if (trial->value[0] < 1 || trial->value[0] > 3)
        return false;
    setup_ranks(trial);
    MPI_Dims_create(state->size, (int)trial->value[0], dims);
    MPI_Cart_create(WORLD, (int)trial->value[0], dims, (int[]){true, true, true}, false,
                    &state->grid);
    return true;
}

static bool teardown_grid(struct creek_bench_trial *trial)
{
    return MPI_Comm_free(&((struct state *)trial->state)->grid) == MPI_SUCCESS;
}

static void create_grid(struct creek_bench_trial *trial)
{
    const struct state *state = trial->state;
    int periodic = trial->value[1] != 0;
    int dims[3];
    MPI_Comm comm;
    MPI_Cart_get(state->grid, 3, dims, (int[3]){}, (int[3]){});
    MPI_Cart_create(WORLD, (int)trial->value[0], dims, (int[]){periodic, periodic, periodic},
                    trial->value[2] != 0, &comm);
    MPI_Comm_free(&comm);
}

static void shift_grid(struct creek_bench_trial *trial)
{
    MPI_Cart_shift(((const struct state *)trial->state)->grid, 0, 1, &(int){0}, &(int){0});
}

static void create_dims(struct creek_bench_trial *trial)
{
    MPI_Dims_create(((const struct state *)trial->state)->size, 3, (int[3]){});
}

static void get_rank(struct creek_bench_trial *trial)
{
    MPI_Comm_rank(WORLD, &((struct state *)trial->state)->rank);
}

#define TYPE_CASE(name, mode, setup_function, function)                                            \
    {name,                                                                                         \
     mode,                                                                                         \
     sizeof(struct state),                                                                         \
     {{"layout", "0..3"}, {"count", "128"}},                                                       \
     .setup = (setup_function),                                                                    \
     .run = (function),                                                                            \
     .teardown = teardown_type}
#define COMM_CASE(name, mode, function)                                                            \
    {name, mode, sizeof(struct state), .setup = setup_ranks, .run = (function)}
#define GRID_CASE(name, mode, function, ...)                                                       \
    {name,                                                                                         \
     mode,                                                                                         \
     sizeof(struct state),                                                                         \
     {{"ndims", "2"}, __VA_ARGS__},                                                                \
     .setup = setup_grid,                                                                          \
     .run = (function),                                                                            \
     .teardown = teardown_grid}

/* layout: 0 vector, 1 indexed, 2 subarray, 3 struct. */
static const struct creek_bench benches[] = {
    TYPE_CASE("pack/loop", CREEK_BENCH_ONE_CORE, setup_type, pack_by_loop),
    TYPE_CASE("pack/MPI_Pack", CREEK_BENCH_ONE_CORE, setup_type, pack_by_type),
    TYPE_CASE("unpack/loop", CREEK_BENCH_ONE_CORE, setup_type, unpack_by_loop),
    TYPE_CASE("unpack/MPI_Unpack", CREEK_BENCH_ONE_CORE, setup_type, unpack_by_type),
    TYPE_CASE("typed_pingpong/loop", CREEK_BENCH_ROUND_TRIP, setup_pair, pingpong_by_loop),
    TYPE_CASE("typed_pingpong/MPI_Send", CREEK_BENCH_ROUND_TRIP, setup_pair, pingpong_by_type),
    TYPE_CASE("type_create/MPI_Type_commit", CREEK_BENCH_ONE_CORE, setup_type,
              create_and_free_type),
    COMM_CASE("comm_create/MPI_Comm_dup", CREEK_BENCH_SLOWEST_CORE, duplicate_comm),
    COMM_CASE("comm_create/MPI_Comm_split", CREEK_BENCH_SLOWEST_CORE, split_comm),
    GRID_CASE("cart_create/MPI_Cart_create", CREEK_BENCH_SLOWEST_CORE, create_grid,
              {"periodic", "0,1"}, {"reorder", "0,1"}),
    COMM_CASE("pack_scalar/MPI_Pack", CREEK_BENCH_ONE_CORE, pack_scalar),
    COMM_CASE("query/MPI_Comm_rank", CREEK_BENCH_ONE_CORE, get_rank),
    COMM_CASE("query/MPI_Dims_create", CREEK_BENCH_ONE_CORE, create_dims),
    GRID_CASE("query/MPI_Cart_shift", CREEK_BENCH_ONE_CORE, shift_grid),
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int status = creek_bench_main(argc, argv, benches, sizeof benches / sizeof benches[0]);
    MPI_Finalize();
    return status;
}
