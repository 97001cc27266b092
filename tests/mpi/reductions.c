/* The predefined operations, and one that does not commute through every reduction and scan. */
#include "tests/mpi/support/world.h"

#include <complex.h>

#define MAX_WIDTH 80

/* Reduces `value`, an expression in rank `r`, by `expression` in `a` and `b`, and expects the same
 * result of `op`. */
#define CHECK_OP(type, datatype, op, value, expression)                                            \
    do {                                                                                           \
        int r = world_rank;                                                                        \
        type own_values = (type)(value);                                                           \
        type result;                                                                               \
        r = 0;                                                                                     \
        type a = (type)(value);                                                                    \
        for (r = 1; r < world_size; r++) {                                                         \
            type b = (type)(value);                                                                \
            a = (type)(expression);                                                                \
        }                                                                                          \
        MPI_Allreduce(&own_values, &result, 1, datatype, op, WORLD);                               \
        CHECK(result == a);                                                                        \
    } while (0)

#define CHECK_REAL(type, datatype)                                                                 \
    CHECK_OP(type, datatype, MPI_SUM, r % 3, a + b);                                               \
    CHECK_OP(type, datatype, MPI_PROD, r < 4 ? r + 1 : 1, (a * b));                                \
    CHECK_OP(type, datatype, MPI_MIN, 1 - r, a < b ? a : b);                                       \
    CHECK_OP(type, datatype, MPI_MAX, 1 - r, a > b ? a : b)

#define CHECK_INTEGER(type, datatype)                                                              \
    CHECK_REAL(type, datatype);                                                                    \
    CHECK_OP(type, datatype, MPI_LAND, 1 + r % 2, (a && b));                                       \
    CHECK_OP(type, datatype, MPI_LOR, r == 1 ? 4 : 0, a || b);                                     \
    CHECK_OP(type, datatype, MPI_LXOR, r % 3, !a != !b);                                           \
    CHECK_OP(type, datatype, MPI_BAND, ~r, (a & b));                                               \
    CHECK_OP(type, datatype, MPI_BOR, -8 * r, a | b);                                              \
    CHECK_OP(type, datatype, MPI_BXOR, -r, a ^ b)

#define CHECK_LOCATION(type, datatype)                                                             \
    do {                                                                                           \
        struct {                                                                                   \
            type value;                                                                            \
            int index;                                                                             \
        } own_values[2] = {{(type)(world_rank % 2), -world_rank},                                  \
                           {(type)(world_rank >> 1), world_rank}},                                 \
          result[2];                                                                               \
        MPI_Allreduce(own_values, result, 2, datatype, MPI_MINLOC, WORLD);                         \
        CHECK(result[0].index == -((world_size - 1) & ~1) && result[1].index == 0);                \
        MPI_Allreduce(own_values, result, 2, datatype, MPI_MAXLOC, WORLD);                         \
        CHECK(result[1].index == ((world_size - 1) & ~1) &&                                        \
              (int)result[1].value == (world_size - 1) / 2);                                       \
    } while (0)

/* Seven elements take both the four-way loop and the scalar one. */
#define CHECK_VECTOR(type, datatype)                                                               \
    do {                                                                                           \
        type operands[] = {1, 2, 3, 4, 5, 6, 7};                                                   \
        type results[] = {1, 2, 3, 4, 5, 6, 7, -1};                                                \
        MPI_Reduce_local(operands, results, 7, datatype, MPI_PROD);                                \
        MPI_Reduce_local(operands, results, 7, datatype, MPI_SUM);                                 \
        for (int i = 0; i < 8; i++)                                                                \
            CHECK(results[i] == (type)(i < 7 ? (i + 1) * (i + 2) : -1));                           \
    } while (0)

static void check_vectors(void)
{
    CHECK_VECTOR(int, MPI_INT);
    CHECK_VECTOR(float, MPI_FLOAT);
    CHECK_VECTOR(double, MPI_DOUBLE);
}

static void check_signed_types(void)
{
    CHECK_INTEGER(int8_t, MPI_INT8_T);
    CHECK_INTEGER(short, MPI_SHORT);
    CHECK_INTEGER(long, MPI_LONG);
    CHECK_INTEGER(long long, MPI_LONG_LONG);
}

static void check_unsigned_types(void)
{
    CHECK_INTEGER(unsigned char, MPI_UNSIGNED_CHAR);
    CHECK_INTEGER(uint16_t, MPI_UINT16_T);
    CHECK_INTEGER(unsigned, MPI_UNSIGNED);
    CHECK_INTEGER(uint64_t, MPI_UINT64_T);
}

static void check_other_types(void)
{
    CHECK_REAL(float, MPI_FLOAT);
    CHECK_REAL(double, MPI_DOUBLE);
    CHECK_REAL(long double, MPI_LONG_DOUBLE);
    CHECK_OP(bool, MPI_C_BOOL, MPI_LXOR, r % 3, a != b);
    CHECK_OP(double complex, MPI_C_DOUBLE_COMPLEX, MPI_PROD,
             r < 4 ? 1 + (double)r * (double complex)I : 1, (a * b));
    CHECK_OP(float complex, MPI_C_COMPLEX, MPI_SUM, 1 + (float)r * I, a + b);
    CHECK_LOCATION(short, MPI_SHORT_INT);
    CHECK_LOCATION(int, MPI_2INT);
    CHECK_LOCATION(float, MPI_FLOAT_INT);
    CHECK_LOCATION(double, MPI_DOUBLE_INT);
    CHECK_LOCATION(long double, MPI_LONG_DOUBLE_INT);
}

/* An element begins with the first and the last of a run of ranks, and spans `width` ints. */
static int width;
static int in[MAX_RANKS * 2 * MAX_WIDTH], out[COUNT_OF(in)];

static void join_runs(void *lower, void *upper, int *count, MPI_Datatype *)
{
    for (int i = 0; i < *count * width; i += width) {
        CHECK_EQUAL(((int *)lower)[i + 1] + 1, ((int *)upper)[i]);
        ((int *)upper)[i] = ((int *)lower)[i];
    }
}

static const void *prepare_operands(int rank, int count, bool in_place)
{
    int *operands = in_place ? out : in;
    for (int i = 0; i < count; i++)
        operands[i * width] = operands[i * width + 1] = 100 * i + rank;
    return in_place ? MPI_IN_PLACE : in;
}

static void check_result(int first, int count, int last_rank)
{
    for (int i = 0; i < count; i++)
        CHECK(out[i * width] == 100 * (first + i) &&
              out[i * width + 1] == out[i * width] + last_rank);
}

static void check_order(MPI_Comm comm, MPI_Datatype type, MPI_Op op, bool in_place)
{
    int rank = get_rank(comm);
    int last = world_size - 1;
    int counts[MAX_RANKS];
    for (int i = 0; i < world_size; i++)
        counts[i] = i % 2;
    MPI_Allreduce(prepare_operands(rank, 3, in_place), out, 3, type, op, comm);
    check_result(0, 3, last);
    MPI_Reduce(prepare_operands(rank, 3, in_place && rank == last), out, 3, type, op, last, comm);
    check_result(0, rank == last ? 3 : 0, last);
    MPI_Scan(prepare_operands(rank, 3, in_place), out, 3, type, op, comm);
    check_result(0, 3, rank);
    MPI_Exscan(prepare_operands(rank, 3, in_place), out, 3, type, op, comm);
    check_result(0, rank == 0 ? 0 : 3, rank - 1);
    MPI_Reduce_scatter(prepare_operands(rank, world_size / 2, in_place), out, counts, type, op,
                       comm);
    check_result(rank / 2, rank % 2, last);
    if (world_size < MAX_RANKS) {
        MPI_Reduce_scatter_block(prepare_operands(rank, world_size, in_place), out, 1, type, op,
                                 comm);
        check_result(rank, 1, last);
    }
}

static void check_intercomm(MPI_Comm inter, MPI_Datatype type, MPI_Op op)
{
    int rank = get_rank(inter);
    int remote_size = world_size - get_size(inter);
    MPI_Allreduce(prepare_operands(rank, 3, false), out, 3, type, op, inter);
    check_result(0, 3, remote_size - 1);
    out[0] = -1;
    MPI_Reduce(in, out, 3, type, op, world_rank == 0 ? MPI_ROOT : 0, inter);
    check_result(0, world_rank == 0 ? 3 : 0, remote_size - 1);
    int recvcount = world_rank == 0 ? world_size - 1 : 1;
    MPI_Reduce_scatter_block(prepare_operands(rank, world_size - 1, false), out, recvcount, type,
                             op, inter);
    check_result(rank, recvcount, remote_size - 1);
}

int main(void)
{
    /* Two ints; the same with a gap; and an element longer than the engine's limit. */
    static const int element_layouts[][2] = {{2, 2}, {2, 3}, {MAX_WIDTH, MAX_WIDTH}};
    init_world();
    check_signed_types();
    check_unsigned_types();
    check_other_types();
    check_vectors();
    MPI_Op op;
    MPI_Op_create(join_runs, false, &op);
    MPI_Comm reversed = split_comm(WORLD, 0, -world_rank);
    MPI_Comm inter = create_intercomm(1, false, false);
    for (size_t layout = 0; layout < COUNT_OF(element_layouts); layout++) {
        MPI_Datatype data;
        MPI_Datatype type;
        width = element_layouts[layout][1];
        MPI_Type_contiguous(element_layouts[layout][0], MPI_INT, &data);
        MPI_Type_create_resized(data, 0, width * (int)sizeof(int), &type);
        check_order(WORLD, commit_type(type), op, false);
        check_order(reversed, type, op, true);
        check_intercomm(inter, type, op);
    }
    MPI_Op_free(&op);
    return MPI_Finalize();
}
