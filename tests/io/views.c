/* Random views that partition a file among the ranks, checked against what stdio reads.
 * Arguments: SEED ROUNDS. */
#include "tests/io/common.h"

#define MAX_TILE_LENGTH 300
#define MAX_TILE_COUNT  5
#define MAX_INTS        (MAX_TILE_LENGTH * MAX_TILE_COUNT)

static uint32_t prng_state;

static int next_random(int bound)
{
    return (int)(check_random(&prng_state) % (uint32_t)bound);
}

/* Stores in `indices` the ints of a tile that this rank owns. Returns their count. */
static int partition_tile(int tile_length, int *indices)
{
    int block_length = 1 + next_random(4);
    bool is_cyclic = next_random(2);
    int count = 0;
    for (int index = 0, owner = 0; index < tile_length; index++) {
        if (index % block_length == 0)
            owner = is_cyclic ? (owner + 1) % rank_count : next_random(rank_count);
        if (owner == rank)
            indices[count++] = index;
    }
    return count;
}

static MPI_Datatype resize_and_commit(MPI_Datatype type, int int_count)
{
    MPI_Datatype resized;
    MPI_Type_create_resized(type, 0, int_count * (MPI_Aint)sizeof(int), &resized);
    MPI_Type_commit(&resized);
    return resized;
}

static void check_with_stdio(long displacement, int int_count, int key)
{
    static int contents[MAX_INTS + 1];
    FILE *stream = fopen("data", "rb");
    CHECK(stream != NULL && fseek(stream, displacement, SEEK_SET) == 0);
    CHECK_EQUAL(fread(contents, sizeof(int), COUNT_OF(contents), stream), int_count);
    for (int index = 0; index < int_count; index++)
        CHECK_EQUAL(contents[index], key + index);
    fclose(stream);
}

static void run_round(MPI_File file)
{
    static int indices[MAX_TILE_LENGTH], data[2 * MAX_INTS], actual[2 * MAX_INTS + 2];
    int tile_length = 1 + next_random(next_random(2) ? 2 * rank_count : MAX_TILE_LENGTH);
    int tile_count = 1 + next_random(MAX_TILE_COUNT);
    int owned = partition_tile(tile_length, indices);
    int displacement = next_random(50), stride = 1 + next_random(2), key = next_random(1000000);
    int count = owned * tile_count, first_count = next_random(MAX_INTS) % (count + 1);
    for (int index = 0; index < count; index++)
        data[index * stride] = key + index / owned * tile_length + indices[index % owned];

    MPI_Datatype indexed;
    MPI_Type_create_indexed_block(owned, 1, indices, MPI_INT, &indexed);
    MPI_Datatype filetype = resize_and_commit(indexed, tile_length);
    MPI_Datatype memory_type = resize_and_commit(MPI_INT, stride);
    OK(MPI_File_set_size(file, 0));
    set_view(file, displacement, MPI_INT, filetype, "native");
    MPI_Type_free(&indexed);
    MPI_Type_free(&filetype);

    MPI_Status status;
    OK(MPI_File_write(file, data, first_count, memory_type, &status));
    CHECK_EQUAL(query_offset(MPI_File_get_position, file), first_count);
    OK(MPI_File_write_all(file, data + first_count * stride, count - first_count, memory_type,
                          &status));
    CHECK_EQUAL(get_count(&status, MPI_INT), count - first_count);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        check_with_stdio(displacement, tile_length * tile_count, key);

    if (count != 0) {
        /* The read extends past the end of the file. */
        int first = first_count % count;
        memset(actual, 0, sizeof actual);
        OK(MPI_File_read_at(file, first, actual, count - first + 1, memory_type, &status));
        CHECK_EQUAL(get_count(&status, MPI_INT), count - first);
        for (int index = 0; index < (count - first + 1) * stride; index++)
            CHECK_EQUAL(actual[index], index % stride == 0 && index / stride < count - first
                                           ? data[first * stride + index]
                                           : 0);
        MPI_Offset byte_offset;
        OK(MPI_File_get_byte_offset(file, first, &byte_offset));
        CHECK_EQUAL(byte_offset, displacement + (data[first * stride] - key) * 4);
        OK(MPI_File_seek(file, -1, MPI_SEEK_END));
        CHECK_EQUAL(query_offset(MPI_File_get_position, file), count - 1);
    }
    MPI_Type_free(&memory_type);
}

int main(int argc, char **argv)
{
    CHECK(argc == 3);
    initialize_mpi();
    prng_state = (uint32_t)strtoul(argv[1], NULL, 10);
    MPI_File file = open_temporary_file();
    for (long rounds = strtol(argv[2], NULL, 10); rounds > 0; rounds--)
        run_round(file);
    OK(MPI_File_close(&file));
    return MPI_Finalize();
}
