/* Files on the host. Every core works on names of its own. */
#include "arch/machine.h"
#include "tests/libc/errors.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char name[16], other[32];

static void write_file(const char *mode, const char *text)
{
    FILE *file = fopen(name, mode);
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static void check_content(const char *path, const char *text)
{
    char actual[64] = {0};
    FILE *file = fopen(path, "r");
    CHECK(file);
    CHECK_EQUAL(fread(actual, 1, sizeof actual, file), strlen(text));
    CHECK(feof(file) && strcmp(actual, text) == 0 && fclose(file) == 0);
}

static void check_modes(void)
{
    char line[16];
    CHECK_FAILS(fopen(name, "r"), NULL, ENOENT);
    write_file("w", "one\n");
    write_file("a", "two\n");
    write_file("r+", "O");
    check_content(name, "One\ntwo\n");
    CHECK_FAILS(fopen(name, "wx"), NULL, EEXIST);

    FILE *file = fopen(name, "a+");
    rewind(file);
    CHECK(fgets(line, sizeof line, file) && strcmp(line, "One\n") == 0);
    CHECK(fseek(file, 0, SEEK_SET) == 0 && fputs("3", file) >= 0 && fflush(file) == 0);
    CHECK_EQUAL(ftell(file), 9);
    file = freopen(name, "w+", file);
    CHECK(fprintf(file, "%.2f word", 2.5) == 9 && fseek(file, -4, SEEK_END) == 0);
    CHECK(fscanf(file, "%15s", line) == 1 && strcmp(line, "word") == 0 && fclose(file) == 0);
    check_content(name, "2.50 word");
}

static void check_names(void)
{
    struct stat status;
    CHECK(stat(name, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 9);
    CHECK(access(name, R_OK | W_OK) == 0 && truncate(name, 4) == 0);
    CHECK_FAILS(access(name, X_OK), -1, EACCES);
    CHECK(rename(name, other) == 0 && mkdir(name, 0777) == 0);
    check_content(other, "2.50");
    CHECK(stat(name, &status) == 0 && S_ISDIR(status.st_mode));
    CHECK(rmdir(name) == 0 && remove(other) == 0);
    CHECK_FAILS(stat(other, &status), -1, ENOENT);
    CHECK(mkdir(name, 0777) == 0 && remove(name) == 0);
    CHECK(mknod(name, S_IFCHR | 0600, 0) == -1 && errno == EPERM);
    CHECK(mknod(name, S_IFREG | 0600, 0) == 0);
    CHECK(mknod(name, S_IFREG | 0600, 0) == -1 && errno == EEXIST && unlink(name) == 0);
    CHECK_FAILS(link(name, other), -1, ENOSYS);

    static char path[10000];
    char *directory = getcwd(NULL, 0);
    CHECK(directory && directory[0] == '/');
    CHECK_FAILS(getcwd(path, strlen(directory)), NULL, ERANGE);
    snprintf(path, sizeof path, "%s/%s", directory, name);
    write_file("w", "absolute");
    check_content(path, "absolute");
    free(directory);
    memset(path, 'x', sizeof path - 1);
    CHECK_FAILS(open(path, O_RDONLY), -1, ENAMETOOLONG);
}

/* Sizes on both sides of what one request carries, from odd addresses. */
static void check_bulk(void)
{
    static const size_t sizes[] = {0, 1, 7, 8171, 8172, 8173, 8193, 20001};
    static unsigned char out[20002], in[20003];
    uint32_t seed = 1;
    for (size_t i = 0; i < sizeof out; i++)
        out[i] = (unsigned char)check_random(&seed);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        int file = open(name, O_RDWR | O_TRUNC);
        CHECK_EQUAL(write(file, out + 1, sizes[i]), sizes[i]);
        CHECK_EQUAL(lseek(file, 0, SEEK_SET), 0);
        CHECK_EQUAL(read(file, in + 1, sizeof in - 1), sizes[i]);
        CHECK(memcmp(in + 1, out + 1, sizes[i]) == 0 && in[1 + sizes[i]] == 0 && close(file) == 0);
    }
}

static void check_descriptors(void)
{
    char byte = 0;
    int file = creat(name, 0666);
    int console = dup(STDOUT_FILENO);
    CHECK(file == 3 && console == 4 && isatty(console) && !isatty(file));
    CHECK_FAILS(read(file, &byte, 1), -1, EBADF);
    CHECK_FAILS(lseek(console, 0, SEEK_SET), -1, ESPIPE);
    CHECK_EQUAL(fcntl(file, F_GETFL), O_WRONLY);
    CHECK(dup2(file, STDOUT_FILENO) == STDOUT_FILENO && close(file) == 0);
    puts("redirected");
    CHECK(dup2(console, STDOUT_FILENO) == STDOUT_FILENO && close(console) == 0);
    check_content(name, "redirected\n");
    CHECK_FAILS(close(file), -1, EBADF);
    CHECK_FAILS(dup2(file, 5), -1, EBADF);
    CHECK_FAILS(dup2(1, 64), -1, EBADF);

    int limit = (int)sysconf(_SC_OPEN_MAX);
    for (int i = 3; i < limit; i++)
        CHECK_EQUAL(open(name, O_RDONLY), i);
    CHECK_FAILS(open(name, O_RDONLY), -1, EMFILE);
    for (int i = 3; i < limit; i++)
        CHECK_EQUAL(close(i), 0);
}

static void check_temporary_file(void)
{
    char line[8];
    FILE *file = tmpfile();
    CHECK(file && fputs("brief", file) >= 0);
    rewind(file);
    CHECK(fgets(line, sizeof line, file) && strcmp(line, "brief") == 0 && fclose(file) == 0);
}

int main(void)
{
    snprintf(name, sizeof name, "file %d", creek_my_ue);
    snprintf(other, sizeof other, "./other %d", creek_my_ue);
    check_modes();
    check_names();
    check_bulk();
    check_descriptors();
    check_temporary_file();
    puts("done");
    return 0;
}
