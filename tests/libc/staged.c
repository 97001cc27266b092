/* The last argument names the staged copy of input.txt, which lies where no core may open it. */
#include "tests/libc/errors.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const char *path = argv[argc - 1];
    char line[32];
    struct stat status;
    CHECK(stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size == 17);

    FILE *file = fopen(path, "r");
    CHECK(file && fgets(line, sizeof line, file) && strcmp(line, "size 12\n") == 0);
    int second = open(path, O_RDONLY);
    CHECK(lseek(second, -4, SEEK_END) == 13 && read(second, line, sizeof line) == 4);
    CHECK(memcmp(line, "0.5\n", 4) == 0 && read(second, line, 1) == 0);
    CHECK(lseek(second, 100, SEEK_CUR) == 117 && read(second, line, 1) == 0);
    CHECK_FAILS(lseek(second, -1, SEEK_SET), -1, EINVAL);
    CHECK_FAILS(write(second, "x", 1), -1, EBADF);
    CHECK(fgets(line, sizeof line, file) && strcmp(line, "rate 0.5\n") == 0 && fclose(file) == 0);

    CHECK_FAILS(fopen(path, "a"), NULL, EROFS);
    CHECK_FAILS(remove(path), -1, EROFS);
    CHECK_FAILS(access(path, W_OK), -1, EACCES);
    return 0;
}
