/* Distributed arrays, decoding, Fortran's kinds, external32, and records with odd field sizes. */
#include "tests/mpi/support/world.h"

#include <float.h>
#include <malloc.h>

#define ROWS    7
#define COLUMNS 10

/* A 7 x 10 array on a 2 x 3 grid: rows in blocks, columns in cycles of 2. */
static void check_darray(int rank, int order)
{
    int array[ROWS * COLUMNS];
    int expected[ROWS * COLUMNS];
    int packed[ROWS * COLUMNS];
    int count = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        int row = order == MPI_ORDER_C ? i / COLUMNS : i % ROWS;
        int column = order == MPI_ORDER_C ? i % COLUMNS : i / ROWS;
        array[i] = i;
        if (row / 4 * 3 + column / 2 % 3 == rank)
            expected[count++] = i;
    }
    MPI_Datatype type;
    MPI_Count lb;
    MPI_Count extent;
    int position = 0;
    MPI_Type_create_darray(
        6, rank, 2, (int[]){ROWS, COLUMNS}, (int[]){MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
        (int[]){MPI_DISTRIBUTE_DFLT_DARG, 2}, (int[]){2, 3}, order, MPI_INT, &type);
    MPI_Type_get_extent_x(type, &lb, &extent);
    CHECK(lb == 0 && extent == sizeof array);
    MPI_Pack(array, 1, commit_type(type), packed, sizeof packed, &position, WORLD);
    CHECK_EQUAL(position, count * (int)sizeof(int));
    CHECK(memcmp(packed, expected, (size_t)position) == 0);
    MPI_Type_free(&type);
}

static void check_decoding(void)
{
    MPI_Datatype vector;
    MPI_Datatype type;
    MPI_Datatype types[2];
    MPI_Aint addresses[2];
    int integers[3];
    int counts[3];
    int combiner;
    MPI_Type_vector(3, 0, -2, MPI_SHORT, &vector);
    MPI_Type_create_struct(2, (int[]){0, 4}, (MPI_Aint[]){8, 16},
                           (MPI_Datatype[]){vector, MPI_CHAR}, &type);
    MPI_Type_free(&vector);
    MPI_Type_get_envelope(commit_type(type), &counts[0], &counts[1], &counts[2], &combiner);
    CHECK(combiner == MPI_COMBINER_STRUCT && counts[0] == 3 && counts[1] == 2 && counts[2] == 2);
    MPI_Type_get_contents(type, 3, 2, 2, integers, addresses, types);
    CHECK(memcmp(integers, (int[]){2, 0, 4}, sizeof integers) == 0);
    CHECK(addresses[0] == 8 && addresses[1] == 16 && types[1] == MPI_CHAR);
    MPI_Type_free(&type);
    MPI_Type_get_contents(types[0], 3, 0, 1, integers, NULL, &type);
    CHECK(memcmp(integers, (int[]){3, 0, -2}, sizeof integers) == 0 && type == MPI_SHORT);
    MPI_Type_free(&types[0]);
}

static void check_kinds(void)
{
    MPI_Datatype type;
    MPI_Datatype second;
    int size;
    double sum = 1;
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &type);
    CHECK_EQUAL(type, MPI_REAL8);
    MPI_Type_create_f90_integer(5, &type);
    MPI_Type_size(type, &size);
    CHECK_EQUAL(size, 4);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &type);
    MPI_Type_create_f90_real(10, MPI_UNDEFINED, &second);
    CHECK_EQUAL(type, second);
    MPI_Reduce_local(&(double){2}, &sum, 1, type, MPI_SUM);
    CHECK(sum == 3);
}

static void check_external32(void)
{
    struct record {
        short number;
        wchar_t letter;
        MPI_Aint address;
        float _Complex complex_number;
        long double real;
    } records[2] = {{0x102, 0x20AC, -2, 1, -1.5L}, {.real = LDBL_MAX}}, copies[2] = {};
    static const uint8_t expected[] = {1,   2,   0x20, 0xAC, 255,  255,  255,  255,
                                       255, 255, 255,  254,  0x3F, 0x80, 0,    0,
                                       0,   0,   0,    0,    0xBF, 0xFF, 0x80, [35] = 0};
    uint8_t external[2 * sizeof expected];
    MPI_Datatype type;
    MPI_Aint size;
    MPI_Aint position = 0;
    MPI_Type_create_struct(
        5, (int[]){1, 1, 1, 1, 1}, (MPI_Aint[]){0, 4, 8, 12, 20},
        (MPI_Datatype[]){MPI_SHORT, MPI_WCHAR, MPI_AINT, MPI_C_COMPLEX, MPI_LONG_DOUBLE}, &type);
    MPI_Pack_external_size("external32", 2, commit_type(type), &size);
    CHECK_EQUAL(size, sizeof external);
    MPI_Pack_external("external32", records, 2, type, external, size, &position);
    CHECK(position == size && memcmp(external, expected, sizeof expected) == 0);

    external[sizeof expected - 7] = 1; /* half a unit in the last place, */
    external[sizeof expected - 1] = 1; /* and a little more */
    position = 0;
    MPI_Unpack_external("external32", external, size, &position, copies, 2, type);
    CHECK(copies[0].number == 0x102 && copies[0].letter == 0x20AC && copies[0].address == -2);
    CHECK(copies[0].complex_number == 1 && copies[0].real == -1.5L - LDBL_EPSILON);
    CHECK(position == size && copies[1].real == LDBL_MAX);
}

/* Records of `first` bytes, a gap, and `second` bytes. Unpacking must leave the gaps unchanged. */
static void check_records(int first, int second)
{
    enum { COUNT = 55, MAX_EXTENT = 80 };
    static uint8_t from[COUNT * MAX_EXTENT];
    static uint8_t to[COUNT * MAX_EXTENT];
    static uint8_t packed[COUNT * MAX_EXTENT];
    int extent = first + 1 + second;
    for (int i = 0; i < COUNT * extent; i++) {
        from[i] = (uint8_t)(i % 251 + 1);
        to[i] = 0;
    }
    MPI_Datatype type;
    int size = 0;
    MPI_Type_indexed(2, (int[]){first, second}, (int[]){0, first + 1}, MPI_BYTE, &type);
    MPI_Pack(from, COUNT, commit_type(type), packed, sizeof packed, &size, WORLD);
    CHECK(size == COUNT * (extent - 1) && packed[first] == from[first + 1]);
    MPI_Unpack(packed, size, &(int){0}, to, COUNT, type, WORLD);
    for (int i = 0; i < COUNT * extent; i++)
        CHECK_EQUAL(to[i], i % extent == first ? 0 : from[i]);
    MPI_Type_free(&type);
}

int main(void)
{
    init_world();
    check_kinds();
    check_external32();
    check_decoding();
    size_t allocated_bytes = mallinfo().uordblks;
    for (int rank = 0; rank < 6; rank++) {
        check_darray(rank, MPI_ORDER_C);
        check_darray(rank, MPI_ORDER_FORTRAN);
        check_decoding();
        check_records(1 + 13 * rank, 3);
        check_records(1 + rank, 1 + rank);
    }
    CHECK(mallinfo().uordblks < allocated_bytes + 512);
    return MPI_Finalize();
}
