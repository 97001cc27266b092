/* Invalid arguments and failing files. With an argument, ends in a fatal error. */
#include "tests/io/common.h"

static MPI_File handled_file;
static int handled_code;

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void record_error(MPI_File *file, int *code, ...)
{
    handled_file = *file;
    handled_code = *code;
}

static void expect_open_error(const char *path, int amode, int expected)
{
    MPI_File file = -1;
    CHECK_EQUAL(MPI_File_open(MPI_COMM_WORLD, path, amode, MPI_INFO_NULL, &file), expected);
    CHECK_EQUAL(file, MPI_FILE_NULL);
}

static void test_open_errors(void)
{
    expect_open_error("missing", MPI_MODE_RDONLY, MPI_ERR_NO_SUCH_FILE);
    expect_open_error("../outside", MPI_MODE_WRONLY | MPI_MODE_CREATE, MPI_ERR_ACCESS);
    expect_open_error(".", MPI_MODE_RDWR, MPI_ERR_BAD_FILE);
    expect_open_error("data", MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL, MPI_ERR_FILE_EXISTS);
    expect_open_error("data", MPI_MODE_RDONLY | MPI_MODE_CREATE, MPI_ERR_AMODE);
    expect_open_error("data", MPI_MODE_RDONLY | MPI_MODE_WRONLY, MPI_ERR_AMODE);
    expect_open_error("data", rank == 0 ? MPI_MODE_RDONLY : MPI_MODE_RDWR, MPI_ERR_NOT_SAME);
    CHECK_EQUAL(MPI_File_delete("missing", MPI_INFO_NULL), MPI_ERR_NO_SUCH_FILE);
}

static void test_access_errors(MPI_File file)
{
    int data[2] = {0};
    MPI_Status status;
    MPI_Datatype decreasing;
    MPI_Type_create_indexed_block(2, 1, (int[]){2, 0}, MPI_INT, &decreasing);
    MPI_Type_commit(&decreasing);
    CHECK_EQUAL(MPI_File_set_view(file, 0, MPI_INT, decreasing, "native", MPI_INFO_NULL),
                MPI_ERR_TYPE);
    CHECK_EQUAL(MPI_File_set_view(file, 0, MPI_INT, MPI_SHORT, "native", MPI_INFO_NULL),
                MPI_ERR_TYPE);
    CHECK_EQUAL(MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "xdr", MPI_INFO_NULL),
                MPI_ERR_UNSUPPORTED_DATAREP);
    set_view(file, 0, MPI_INT, MPI_INT, "native");
    CHECK_EQUAL(MPI_File_write(file, data, 3, MPI_BYTE, &status), MPI_ERR_IO);
    CHECK_EQUAL(MPI_File_write(file, data, -1, MPI_INT, &status), MPI_ERR_COUNT);
    CHECK_EQUAL(MPI_File_write_at(file, -1, data, 1, MPI_INT, &status), MPI_ERR_ARG);
    CHECK_EQUAL(MPI_File_write_at(file, INT64_MAX / 2, data, 1, MPI_INT, &status), MPI_ERR_ARG);
    CHECK_EQUAL(MPI_File_seek(file, -1, MPI_SEEK_CUR), MPI_ERR_ARG);
    CHECK_EQUAL(MPI_File_seek_shared(file, 0, 0), MPI_ERR_ARG);
    CHECK_EQUAL(MPI_File_set_size(file, rank), MPI_ERR_NOT_SAME);
    CHECK_EQUAL(MPI_File_read_all_end(file, data, &status), MPI_ERR_IO);
    OK(MPI_File_read_all_begin(file, data, 1, MPI_INT));
    CHECK_EQUAL(MPI_File_read_all_begin(file, data, 1, MPI_INT), MPI_ERR_IO);
    CHECK_EQUAL(MPI_File_write_all_end(file, data, &status), MPI_ERR_IO);
    OK(MPI_File_read_all_end(file, data, &status));
    CHECK_EQUAL(query_offset(MPI_File_get_size, file), 0);
}

static void test_inherited_handler(void)
{
    MPI_Errhandler handler;
    MPI_File file;
    OK(MPI_File_create_errhandler(record_error, &handler));
    OK(MPI_File_set_errhandler(MPI_FILE_NULL, handler));
    OK(MPI_Errhandler_free(&handler));
    OK(MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
    CHECK_EQUAL(MPI_File_write(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE), MPI_ERR_READ_ONLY);
    CHECK(handled_file == file && handled_code == MPI_ERR_READ_ONLY);
    MPI_File closed = file;
    OK(MPI_File_close(&file));
    CHECK_EQUAL(MPI_File_sync(closed), MPI_ERR_FILE);
    CHECK(handled_file == MPI_FILE_NULL && handled_code == MPI_ERR_FILE);
}

int main(int argc, char **)
{
    initialize_mpi();
    if (argc > 1) {
        MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
        expect_open_error("missing", MPI_MODE_RDONLY, MPI_SUCCESS);
    }
    MPI_File file = open_temporary_file();
    test_open_errors();
    test_access_errors(file);
    test_inherited_handler();
    OK(MPI_File_close(&file));
    expect_open_error("data", MPI_MODE_RDONLY, MPI_ERR_NO_SUCH_FILE);
    return MPI_Finalize();
}
