/* Environment, options, signals, and names that are the program's to use. */
#include "arch/machine.h"
#include "tests/libc/errors.h"

#include <getopt.h>
#include <setjmp.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

int times = 3;
static volatile int caught_signal;
static jmp_buf before_abort;

static void catch_signal(int signal)
{
    caught_signal = signal;
}

static void jump_from_handler(int signal)
{
    longjmp(before_abort, signal);
}

static void check_abort_handler(void)
{
    signal(SIGABRT, jump_from_handler);
    if (setjmp(before_abort) == 0)
        abort();
}

static void check_options(int argc, char **argv)
{
    static const struct option options[] = {{"size", required_argument, NULL, 's'}, {0}};
    CHECK(getopt_long(argc, argv, "v", options, NULL) == 'v');
    CHECK(getopt_long(argc, argv, "v", options, NULL) == 's' && strcmp(optarg, "9") == 0);
    CHECK_EQUAL(getopt_long(argc, argv, "v", options, NULL), -1);
}

static void check_environment(void)
{
    const char *value = getenv("GREETING");
    CHECK(value && strcmp(value, "a=b c") == 0 && !getenv("PATH"));
    CHECK(setenv("NEW", "1", 1) == 0 && getenv("NEW") && unsetenv("GREETING") == 0);
    CHECK(!getenv("GREETING"));
}

int main(int argc, char **argv)
{
    char host[8];
    check_options(argc, argv);
    check_environment();
    check_abort_handler();
    CHECK(signal(SIGUSR1, catch_signal) != SIG_ERR && raise(SIGUSR1) == 0 &&
          caught_signal == SIGUSR1);
    CHECK_FAILS(kill(getpid() + 1, SIGTERM), -1, ESRCH);
    CHECK_FAILS(system("true"), -1, ENOSYS);
    CHECK(sysconf(_SC_PAGESIZE) == getpagesize() && sysconf(_SC_NPROCESSORS_ONLN) == 1);
    CHECK_FAILS(sysconf(-5), -1, EINVAL);
    CHECK_FAILS(gethostname(host, 5), -1, ENAMETOOLONG);
    CHECK_EQUAL(gethostname(host, sizeof host), 0);

    srandom(1);
    long first = random();
    srandom(1);
    CHECK(random() == first && random() != first);
    printf("%s %d\n", host, times);
    return 0;
}
