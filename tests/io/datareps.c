/* external32, and a representation that the program registers. */
#include "tests/io/common.h"

/* As 8-byte integers, more than one staging buffer. */
#define INT_COUNT 17000

static void test_external32(void)
{
    MPI_File file = open_temporary_file();
    MPI_Aint extent;
    MPI_Status status;
    long double actual[3];
    unsigned char bytes[4];
    set_view(file, 0, MPI_INT, MPI_INT, "external32");
    OK(MPI_File_write(file, &(int){0x01020304}, 1, MPI_INT, &status));
    set_view(file, 4, MPI_LONG_DOUBLE, MPI_LONG_DOUBLE, "external32");
    OK(MPI_File_get_type_extent(file, MPI_LONG_DOUBLE, &extent));
    CHECK_EQUAL(extent, 16);
    OK(MPI_File_write(file, (long double[]){1.5L, -0.1L}, 2, MPI_LONG_DOUBLE, &status));
    CHECK_EQUAL(query_offset(MPI_File_get_size, file), 36);
    OK(MPI_File_read_at(file, 1, actual, 3, MPI_LONG_DOUBLE, &status));
    CHECK(get_count(&status, MPI_LONG_DOUBLE) == 1 && actual[0] == -0.1L);

    MPI_Offset disp;
    MPI_Datatype etype, filetype;
    char name[MPI_MAX_DATAREP_STRING];
    OK(MPI_File_get_view(file, &disp, &etype, &filetype, name));
    CHECK(disp == 4 && etype == MPI_LONG_DOUBLE && filetype == etype &&
          strcmp(name, "external32") == 0);
    set_view(file, 0, MPI_BYTE, MPI_BYTE, "internal");
    OK(MPI_File_read(file, bytes, 4, MPI_BYTE, &status));
    CHECK(memcmp(bytes, "\1\2\3\4", 4) == 0);
    OK(MPI_File_close(&file));
}

static int get_wide_extent(MPI_Datatype type, MPI_Aint *extent, void *)
{
    *extent = sizeof(int64_t);
    return type == MPI_INT ? MPI_SUCCESS : MPI_ERR_TYPE;
}

static int read_wide(void *user, MPI_Datatype, int count, void *stored, MPI_Offset position, void *)
{
    for (int index = 0; index < count; index++)
        ((int *)user)[position + index] = (int)((int64_t *)stored)[index];
    return MPI_SUCCESS;
}

static int write_wide(void *user, MPI_Datatype, int count, void *stored, MPI_Offset position,
                      void *)
{
    for (int index = 0; index < count; index++)
        ((int64_t *)stored)[index] = ((int *)user)[position + index];
    return MPI_SUCCESS;
}

static void test_registered_datarep(void)
{
    static int expected[INT_COUNT], actual[INT_COUNT];
    for (int index = 0; index < INT_COUNT; index++)
        expected[index] = -index;
    OK(MPI_Register_datarep("wide", read_wide, write_wide, get_wide_extent, NULL));
    CHECK_EQUAL(MPI_Register_datarep("wide", read_wide, write_wide, get_wide_extent, NULL),
                MPI_ERR_DUP_DATAREP);
    MPI_File file = open_temporary_file();
    set_view(file, 0, MPI_INT, MPI_INT, "wide");
    OK(MPI_File_write(file, expected, INT_COUNT, MPI_INT, MPI_STATUS_IGNORE));
    CHECK_EQUAL(query_offset(MPI_File_get_size, file), 8 * INT_COUNT);
    OK(MPI_File_read_at(file, 0, actual, INT_COUNT, MPI_INT, MPI_STATUS_IGNORE));
    CHECK(memcmp(actual, expected, sizeof actual) == 0);
    CHECK_EQUAL(MPI_File_read_at(file, 0, actual, 1, MPI_FLOAT, MPI_STATUS_IGNORE),
                MPI_ERR_CONVERSION);
    OK(MPI_File_close(&file));
}

int main(void)
{
    initialize_mpi();
    test_external32();
    test_registered_datarep();
    return MPI_Finalize();
}
