/* File pointers, the forms of completion, atomic mode, and sizes and offsets above 32 bits. */
#include "tests/io/common.h"

#define RECORDS   5
#define MAX_RANKS 48

static void test_shared_pointer(void)
{
    MPI_File file = open_temporary_file();
    set_view(file, 3, MPI_INT, MPI_INT, "native");
    for (int record = 0; record < RECORDS; record++)
        OK(MPI_File_write_shared(file, (int[]){rank, record}, 2, MPI_INT, MPI_STATUS_IGNORE));
    OK(MPI_File_sync(file));
    CHECK_EQUAL(query_offset(MPI_File_get_position_shared, file), 2 * RECORDS * rank_count);
    CHECK_EQUAL(query_offset(MPI_File_get_position, file), 0);

    int records[RECORDS * MAX_RANKS][2], next_record[MAX_RANKS] = {0};
    OK(MPI_File_read(file, records, 2 * RECORDS * rank_count, MPI_INT, MPI_STATUS_IGNORE));
    for (int index = 0; index < RECORDS * rank_count; index++) {
        CHECK((unsigned)records[index][0] < (unsigned)rank_count);
        CHECK_EQUAL(records[index][1], next_record[records[index][0]]++);
    }
    OK(MPI_File_seek_shared(file, -2, MPI_SEEK_END));
    OK(MPI_File_seek_shared(file, 1, MPI_SEEK_CUR));
    CHECK_EQUAL(query_offset(MPI_File_get_position_shared, file), 2 * RECORDS * rank_count - 1);
    OK(MPI_File_close(&file));
}

/* Rank r writes r letters. */
static void test_rank_order(void)
{
    MPI_File file = open_temporary_file();
    MPI_Status status;
    char expected[MAX_RANKS], actual[MAX_RANKS];
    memset(expected, 'A' + rank, sizeof expected);
    OK(MPI_File_write_ordered_begin(file, expected, rank, MPI_CHAR));
    OK(MPI_File_write_ordered_end(file, expected, &status));
    CHECK_EQUAL(get_count(&status, MPI_CHAR), rank);
    OK(MPI_File_read_at_all(file, rank * (rank - 1) / 2, actual, rank, MPI_CHAR, &status));
    CHECK(memcmp(actual, expected, (size_t)rank) == 0);
    memset(actual, 0, sizeof actual);
    OK(MPI_File_seek_shared(file, 0, MPI_SEEK_SET));
    OK(MPI_File_read_ordered(file, actual, rank, MPI_CHAR, &status));
    CHECK(memcmp(actual, expected, (size_t)rank) == 0);
    OK(MPI_File_close(&file));
}

static void test_requests_at_large_offsets(void)
{
    MPI_File file = open_temporary_file();
    MPI_Offset offset = 5000000000 + 8 * rank;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int actual[2] = {0};
    OK(MPI_File_iwrite_at(file, offset, &rank, 1, MPI_INT, &requests[0]));
    OK(MPI_File_seek(file, offset + 4, MPI_SEEK_SET));
    OK(MPI_File_iwrite_all(file, &rank_count, 2, MPI_SHORT, &requests[1]));
    OK(MPI_Waitall(2, requests, statuses));
    CHECK(get_count(&statuses[1], MPI_SHORT) == 2 && requests[1] == MPI_REQUEST_NULL);
    OK(MPI_File_iread_at(file, offset, actual, 2, MPI_INT, &requests[0]));
    OK(MPI_Wait(&requests[0], MPI_STATUS_IGNORE));
    CHECK(actual[0] == rank && actual[1] == rank_count);
    OK(MPI_File_preallocate(file, 10));
    CHECK_EQUAL(query_offset(MPI_File_get_size, file), 5000000000 + 8 * rank_count);
    OK(MPI_File_set_size(file, 10));
    OK(MPI_File_preallocate(file, 20));
    CHECK_EQUAL(query_offset(MPI_File_get_size, file), 20);
    OK(MPI_File_close(&file));
}

/* Each access takes several requests to the host, and still sees the data of one write. */
static void test_atomic_mode(void)
{
    static char data[20000];
    MPI_File file = open_temporary_file();
    int is_atomic;
    OK(MPI_File_set_atomicity(file, 7));
    OK(MPI_File_get_atomicity(file, &is_atomic));
    CHECK_EQUAL(is_atomic, 1);
    for (int round = 0; round < 3; round++) {
        memset(data, 3 * rank + round, sizeof data);
        OK(MPI_File_write_at(file, 0, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE));
        OK(MPI_File_read_at(file, 0, data, sizeof data, MPI_BYTE, MPI_STATUS_IGNORE));
        CHECK(memcmp(data, data + 1, sizeof data - 1) == 0);
    }
    OK(MPI_File_close(&file));
}

static void test_sequential_append(void)
{
    MPI_File file;
    for (int round = 0; round < 2; round++) {
        OK(MPI_File_open(MPI_COMM_WORLD, "log",
                         MPI_MODE_WRONLY | MPI_MODE_CREATE | MPI_MODE_APPEND | MPI_MODE_SEQUENTIAL,
                         MPI_INFO_NULL, &file));
        set_view(file, MPI_DISPLACEMENT_CURRENT, MPI_INT, MPI_INT, "native");
        OK(MPI_File_write_ordered(file, &(int){round * rank_count + rank}, 1, MPI_INT,
                                  MPI_STATUS_IGNORE));
        CHECK_EQUAL(MPI_File_seek(file, 0, MPI_SEEK_SET), MPI_ERR_UNSUPPORTED_OPERATION);
        OK(MPI_File_close(&file));
    }
    int actual[2 * MAX_RANKS];
    OK(MPI_File_open(MPI_COMM_SELF, "log", MPI_MODE_RDONLY, MPI_INFO_NULL, &file));
    OK(MPI_File_read(file, actual, 2 * rank_count, MPI_INT, MPI_STATUS_IGNORE));
    for (int index = 0; index < 2 * rank_count; index++)
        CHECK_EQUAL(actual[index], index);
    OK(MPI_File_close(&file));
}

int main(void)
{
    initialize_mpi();
    test_shared_pointer();
    test_rank_order();
    test_requests_at_large_offsets();
    test_atomic_mode();
    test_sequential_append();
    return MPI_Finalize();
}
