/* Appends, positioned access, directories and devices. The argument is this file, staged. */
#include "libc_glue/host/positioned.h"
#include "tests/check.h"

#include <RCCE.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { RECORD_BYTES = 20000, RECORD_COUNT = 2, RUN_COUNT = CREEK_MAX_FILE_RUNS + 44 };

static char buffer[RECORD_BYTES], expected[RECORD_BYTES];

static void check_appends_stay_whole(void)
{
    int file = open("log", O_RDWR | O_CREAT | O_APPEND, 0644);
    memset(buffer, 'A' + RCCE_ue(), sizeof buffer);
    RCCE_barrier(&RCCE_COMM_WORLD);
    for (int i = 0; i < RECORD_COUNT; i++)
        CHECK_EQUAL(write(file, buffer, sizeof buffer), sizeof buffer);
    RCCE_barrier(&RCCE_COMM_WORLD);
    CHECK_EQUAL(creek_get_file_size(file), RCCE_num_ues() * RECORD_COUNT * RECORD_BYTES);
    for (int i = RCCE_ue(); i < RCCE_num_ues() * RECORD_COUNT; i += RCCE_num_ues()) {
        CHECK_EQUAL(pread(file, buffer, sizeof buffer, i * RECORD_BYTES), sizeof buffer);
        CHECK(memcmp(buffer, buffer + 1, sizeof buffer - 1) == 0);
    }
    CHECK_EQUAL(close(file), 0);
}

/* More runs and bytes than one request takes, beyond 4 GiB in a sparse file. */
static void check_runs(void)
{
    constexpr int64_t base = INT64_C(5) << 30;
    static struct creek_file_run runs[RUN_COUNT];
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof expected; i++)
        expected[i] = (char)(check_random(&state) | 1);
    for (int i = 0; i < RUN_COUNT; i++)
        runs[i] = (struct creek_file_run){base + i * 100, 13, 20, i == 7 ? 0 : 5};
    constexpr int total_bytes = (RUN_COUNT - 1) * 13 * 5;

    int file = open("sparse", O_RDWR | O_CREAT, 0644);
    CHECK_EQUAL(creek_write_runs(file, runs, RUN_COUNT, expected), total_bytes);
    CHECK_EQUAL(creek_read_runs(file, runs, RUN_COUNT, buffer), total_bytes);
    CHECK(memcmp(buffer, expected, total_bytes) == 0);
    CHECK_EQUAL(creek_read_runs(file, &(struct creek_file_run){base + 12, 9, 0, 1}, 1, buffer), 9);
    CHECK(buffer[0] == expected[12] && buffer[1] == 0 && buffer[8] == expected[13]);
    CHECK_EQUAL(lseek(file, 0, SEEK_CUR), 0);
    CHECK(fstat(file, &(struct stat){}) == -1 && errno == EOVERFLOW);
    CHECK(lseek(file, 0, SEEK_END) == -1 && errno == EOVERFLOW);
    CHECK_EQUAL(lseek(file, 0, SEEK_CUR), 0);

    CHECK_EQUAL(creek_set_file_size(file, base + 25), 0);
    CHECK(creek_get_file_size(file) == base + 25);
    CHECK_EQUAL(creek_read_runs(file, runs, RUN_COUNT, buffer), 13 + 5);
    CHECK_EQUAL(ftruncate(file, 2), 0);
    CHECK_EQUAL(pwrite(file, "abc", 3, 1), 3);
    CHECK_EQUAL(fsync(file), 0);
    CHECK_EQUAL(read(file, buffer, 10), 4);
    CHECK(memcmp(buffer, "\0abc", 4) == 0);
    CHECK(pread(file, buffer, 1, -1) == -1 && errno == EINVAL);
    CHECK(pwrite(STDOUT_FILENO, "x", 1, 0) == -1 && errno == ESPIPE);
    CHECK_EQUAL(close(file), 0);
}

static void check_staged_file(const char *path)
{
    int file = open(path, O_RDONLY);
    CHECK_EQUAL(creek_read_runs(file, &(struct creek_file_run){3, 3, 9, 2}, 1, buffer), 6);
    CHECK(memcmp(buffer, "Apppos", 6) == 0);
    CHECK(pwrite(file, "x", 1, 0) == -1 && errno == EBADF);
    CHECK_EQUAL(close(file), 0);
}

/* The names fill more than one reply. */
static void check_directory_stream(void)
{
    enum { FILE_COUNT = 40 };
    CHECK_EQUAL(mkdir("list", 0755), 0);
    for (int i = 0; i < FILE_COUNT; i++) {
        CHECK(snprintf(buffer, sizeof buffer, "list/%0255d", i) > 0);
        CHECK_EQUAL(close(creat(buffer, 0644)), 0);
    }
    DIR *stream = opendir("list");
    CHECK(stream != NULL);
    uint64_t found = 0;
    long position = telldir(stream);
    for (const struct dirent *entry; (entry = readdir(stream)) != NULL;) {
        if (entry->d_name[0] != '.')
            found ^= UINT64_C(1) << strtol(entry->d_name, NULL, 10);
        if (telldir(stream) == FILE_COUNT)
            strlcpy(expected, entry->d_name, sizeof expected);
    }
    CHECK(found == (UINT64_C(1) << FILE_COUNT) - 1);
    seekdir(stream, position + FILE_COUNT - 1);
    const struct dirent *entry = readdir(stream);
    CHECK(entry != NULL && strcmp(entry->d_name, expected) == 0);

    struct statvfs status;
    CHECK_EQUAL(fstatvfs(dirfd(stream), &status), 0);
    CHECK(status.f_frsize >= 512 && status.f_blocks >= status.f_bavail && status.f_namemax == 255);
    CHECK_EQUAL(closedir(stream), 0);
}

static void check_devices(void)
{
    int file = open("/dev/null", O_RDWR | O_CREAT | O_TRUNC, 0644);
    CHECK(file >= 0);
    CHECK_EQUAL(write(file, "abc", 3), 3);
    CHECK_EQUAL(read(file, buffer, 3), 0);
    CHECK(!isatty(file));
    CHECK_EQUAL(read(open("/dev/zero", O_RDONLY), memset(buffer, 1, 3), 3), 3);
    CHECK(memcmp(buffer, "\0\0", 3) == 0);
    file = open("/dev/stderr", O_WRONLY);
    CHECK(file >= 0 && isatty(file));
}

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    CHECK_EQUAL(argc, 2);
    check_appends_stay_whole();
    if (RCCE_ue() == 0) {
        check_runs();
        check_staged_file(argv[1]);
        check_directory_stream();
        check_devices();
    }
    return RCCE_finalize();
}
