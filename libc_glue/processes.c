/* A core runs one process, as root. Creating or replacing one fails with ENOSYS. */
#include "libc_glue/host/file.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t fork(void)
{
    return creek_fail(ENOSYS);
}

[[gnu::alias("fork"), gnu::copy(fork)]] pid_t vfork(void);

int execve(const char *, char *const[], char *const[])
{
    return creek_fail(ENOSYS);
}

int execv(const char *, char *const[])
{
    return creek_fail(ENOSYS);
}

int execvp(const char *, char *const[])
{
    return creek_fail(ENOSYS);
}

int execl(const char *, const char *, ...)
{
    return creek_fail(ENOSYS);
}

int execlp(const char *, const char *, ...)
{
    return creek_fail(ENOSYS);
}

int posix_spawn(pid_t *, const char *, const posix_spawn_file_actions_t *,
                const posix_spawnattr_t *, char *const[], char *const[])
{
    return ENOSYS;
}

[[gnu::alias("posix_spawn")]] typeof(posix_spawn) posix_spawnp;

FILE *popen(const char *, const char *)
{
    errno = ENOSYS;
    return NULL;
}

int pclose(FILE *)
{
    return creek_fail(ECHILD);
}

int pipe(int[2])
{
    return creek_fail(ENOSYS);
}

pid_t wait(int *)
{
    return creek_fail(ECHILD);
}

pid_t waitpid(pid_t, int *, int)
{
    return creek_fail(ECHILD);
}

pid_t getppid(void)
{
    return 0;
}

uid_t getuid(void)
{
    return 0;
}

[[gnu::alias("getuid")]] uid_t geteuid(void);
[[gnu::alias("getuid")]] gid_t getgid(void);
[[gnu::alias("getuid")]] gid_t getegid(void);
