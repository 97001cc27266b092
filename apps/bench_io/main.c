/* Times a collective write of `bytes` in all, which the ranks own in turn in blocks of `block`
 * bytes, and one rank's fwrite of as many bytes. Both use a temporary file. */
#include <creekbed/bench.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BYTES, BLOCK };

static int rank, rank_count;
static char *data;
static int local_bytes;
static MPI_File file;
static FILE *stream;
static char path[] = "bench_io.XXXXXX";

static void abort_with_errno(void)
{
    perror(path);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static char get_expected_byte(long offset)
{
    return (char)(offset % 251);
}

/* Allocates and fills this rank's blocks, where `owner_count` ranks take turns. */
static bool fill_blocks(struct creek_bench_trial *trial, long block_bytes, int owner_count)
{
    trial->warmup = 1;
    trial->samples = 3;
    data = malloc((size_t)trial->value[BYTES]);
    if (data == NULL)
        return false;
    local_bytes = 0;
    for (long start = rank * block_bytes; start < trial->value[BYTES];
         start += owner_count * block_bytes)
        for (long offset = start; offset < start + block_bytes && offset < trial->value[BYTES];
             offset++)
            data[local_bytes++] = get_expected_byte(offset);
    return true;
}

/* Rank 0 checks the file's contents, and empties it. */
static bool check_file(struct creek_bench_trial *trial)
{
    bool is_correct = true;
    if (rank == 0) {
        size_t bytes = (size_t)trial->value[BYTES];
        FILE *input = fopen(path, "rb");
        is_correct = input != NULL && fread(data, 1, bytes, input) == bytes && fgetc(input) == EOF;
        for (long offset = 0; is_correct && offset < trial->value[BYTES]; offset++)
            is_correct = data[offset] == get_expected_byte(offset);
        is_correct = input != NULL && fclose(input) == 0 && truncate(path, 0) == 0 && is_correct;
    }
    free(data);
    return is_correct;
}

static bool open_collectively(struct creek_bench_trial *trial)
{
    long block_bytes = trial->value[BLOCK];
    if (block_bytes == 0)
        block_bytes = (trial->value[BYTES] + rank_count - 1) / rank_count;
    if (!fill_blocks(trial, block_bytes, rank_count))
        return false;
    MPI_Datatype block;
    MPI_Datatype filetype;
    MPI_Type_contiguous((int)block_bytes, MPI_BYTE, &block);
    MPI_Type_create_resized(block, 0, block_bytes * rank_count, &filetype);
    MPI_Type_commit(&filetype);
    MPI_File_open(MPI_COMM_WORLD, path, MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, rank * block_bytes, MPI_BYTE, filetype, "native", MPI_INFO_NULL);
    MPI_Type_free(&block);
    MPI_Type_free(&filetype);
    return true;
}

static void write_collectively(struct creek_bench_trial *)
{
    MPI_File_write_at_all(file, 0, data, local_bytes, MPI_BYTE, MPI_STATUS_IGNORE);
}

static bool close_collectively(struct creek_bench_trial *trial)
{
    MPI_File_close(&file);
    return check_file(trial);
}

static bool open_stream(struct creek_bench_trial *trial)
{
    if (rank == 0 && (stream = fopen(path, "wb")) == NULL)
        abort_with_errno();
    return fill_blocks(trial, trial->value[BYTES], 1);
}

static void write_stream(struct creek_bench_trial *)
{
    (void)fseek(stream, 0, SEEK_SET);
    (void)fwrite(data, 1, (size_t)local_bytes, stream);
    (void)fflush(stream);
}

static bool close_stream(struct creek_bench_trial *trial)
{
    return (rank != 0 || fclose(stream) == 0) && check_file(trial);
}

static const struct creek_bench benches[] = {
    {.name = "collective_write/MPI_File_write_at_all",
     .mode = CREEK_BENCH_SLOWEST_CORE,
     .parameters = {{"bytes", "64K"}, {"block", "0"}}, /* block=0: one block for each rank */
     .setup = open_collectively,
     .run = write_collectively,
     .teardown = close_collectively},
    {.name = "stream_write/fwrite",
     .mode = CREEK_BENCH_ONE_CORE,
     .parameters = {{"bytes", "64K"}, {"block", "0"}},
     .setup = open_stream,
     .run = write_stream,
     .teardown = close_stream},
};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    if (rank == 0 && close(mkstemp(path)) != 0)
        abort_with_errno();
    MPI_Bcast(path, sizeof path, MPI_CHAR, 0, MPI_COMM_WORLD);
    int status = creek_bench_main(argc, argv, benches, sizeof benches / sizeof *benches);
    if (rank == 0)
        unlink(path);
    MPI_Finalize();
    return status;
}
