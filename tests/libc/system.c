/* What programs written for Linux ask of the system. */
#define _GNU_SOURCE
#include "tests/libc/errors.h"

#include <ctype.h>
#include <endian.h>
#include <sched.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

static void check_processes(void)
{
    CHECK_FAILS(fork(), -1, ENOSYS);
    CHECK_FAILS(execlp("true", "true", NULL), -1, ENOSYS);
    CHECK_FAILS(popen("true", "r"), NULL, ENOSYS); /* NOLINT: no shell runs */
    CHECK_FAILS(waitpid(-1, NULL, 0), -1, ECHILD);
}

static void check_scheduling(void)
{
    struct sched_param parameters = {sched_get_priority_max(SCHED_FIFO)};
    CHECK_EQUAL(sched_getscheduler(0), SCHED_OTHER);
    CHECK_FAILS(sched_setparam(0, &parameters), -1, EINVAL);
    CHECK_EQUAL(sched_setscheduler(0, SCHED_FIFO, &parameters), 0);
    CHECK_EQUAL(sched_getscheduler(getpid()), SCHED_FIFO);
    CHECK_FAILS(sched_getparam(getpid() + 1, &parameters), -1, ESRCH);

    cpu_set_t set;
    CHECK_EQUAL(sched_getaffinity(0, sizeof set, &set), 0);
    CHECK(CPU_COUNT(&set) == 1 && CPU_ISSET(sched_getcpu(), &set));
    CHECK_EQUAL(sched_setaffinity(0, sizeof set, &set), 0);
    CPU_ZERO(&set);
    CPU_SET(1, &set);
    CHECK_FAILS(sched_setaffinity(0, sizeof set, &set), -1, EINVAL);
}

static void check_entropy(void)
{
    unsigned char first[257] = {0}, second[256];
    CHECK_FAILS(getentropy(first, sizeof first), -1, EIO);
    CHECK(getentropy(first, 256) == 0 && getentropy(second, 256) == 0 && first[256] == 0);
    int differing_bits = 0;
    for (size_t i = 0; i < sizeof second; i++)
        differing_bits += __builtin_popcount(first[i] ^ second[i]);
    CHECK(abs(differing_bits - 1024) < 200); /* nine standard deviations */
}

static void check_headers(void)
{
    static volatile char text[] = "7\xE9";
    CHECK(isdigit(text[0]) && !isalpha(text[1]) && !isprint(text[1]) && !isspace(EOF));
    CHECK_EQUAL(htobe32(0x01020304), 0x04030201);
    void *page = valloc(1);
    CHECK(page && (uintptr_t)page % 4096 == 0);
    free(page);
}

int main(void)
{
    check_processes();
    check_scheduling();
    check_entropy();
    check_headers();
    struct utsname names;
    CHECK_EQUAL(uname(&names), 0);
    printf("%s %s %s\n", names.sysname, names.nodename, names.machine);
    return 0;
}
