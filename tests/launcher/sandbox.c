/* Performs the file operation on each line of its input, and prints the line with the result. */
#include "tests/check.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

static int print_file(const char *path)
{
    char text[64] = {0};
    int file = open(path, O_RDONLY);
    if (file < 0 || read(file, text, sizeof text - 1) < 0)
        return -1;
    printf("'%s' ", text);
    return close(file);
}

static int create_file(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC, 06777);
    if (file < 0)
        return -1;
    ssize_t written = write(file, "new", 3);
    return close(file) == 0 && written == 3 ? 0 : -1;
}

static int exhaust_descriptors(const char *path)
{
    int count = 0;
    while (open(path, O_RDONLY) >= 0)
        count++;
    printf("%d ", count);
    return -1;
}

static int list_directory(const char *path)
{
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        printf("%s%s ", entries[i]->d_name, entries[i]->d_type == DT_DIR ? "/" : "");
        free(entries[i]);
    }
    free(entries);
    return count < 0 ? -1 : 0;
}

static int perform_operation(const char *verb, const char *path, const char *second_path)
{
    struct stat status;
    if (strcmp(verb, "read") == 0)
        return print_file(path);
    if (strcmp(verb, "create") == 0)
        return create_file(path);
    if (strcmp(verb, "exhaust") == 0)
        return exhaust_descriptors(path);
    if (strcmp(verb, "stat") == 0)
        return stat(path, &status);
    if (strcmp(verb, "lstat") == 0)
        return lstat(path, &status);
    if (strcmp(verb, "statfs") == 0)
        return statfs(path, &(struct statfs){});
    if (strcmp(verb, "list") == 0)
        return list_directory(path);
    if (strcmp(verb, "unlink") == 0)
        return unlink(path);
    if (strcmp(verb, "mkdir") == 0)
        return mkdir(path, 0777);
    if (strcmp(verb, "rmdir") == 0)
        return rmdir(path);
    CHECK(strcmp(verb, "rename") == 0);
    return rename(path, second_path);
}

static const char *get_error_name(int error)
{
    static const char *const names[] = {
        [EACCES] = "EACCES", [ENOENT] = "ENOENT", [ENOTDIR] = "ENOTDIR",     [ELOOP] = "ELOOP",
        [EEXIST] = "EEXIST", [EMFILE] = "EMFILE", [ENOTEMPTY] = "ENOTEMPTY", [ENOSPC] = "ENOSPC"};
    return (size_t)error < COUNT_OF(names) && names[error] != NULL ? names[error] : "refused";
}

int main(void)
{
    char line[1024];
    while (fgets(line, sizeof line, stdin) != NULL) {
        line[strcspn(line, ":\n")] = '\0';
        printf("%s: ", line);
        const char *verb = strtok(line, " ");
        const char *path = strtok(NULL, " ");
        CHECK(verb != NULL && path != NULL);
        puts(perform_operation(verb, path, strtok(NULL, " ")) == 0 ? "ok" : get_error_name(errno));
    }
    return 0;
}
