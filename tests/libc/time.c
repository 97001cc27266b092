/* Checks only lower bounds, since a busy host can make anything slow. */
#include "tests/libc/errors.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

static double read_seconds(clockid_t clock)
{
    struct timespec time;
    CHECK(clock_gettime(clock, &time) == 0 && time.tv_nsec >= 0 && time.tv_nsec < 1000000000);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void check_time_of_day(void)
{
    struct timeval day;
    struct timeb old_style;
    time_t first = time(NULL);
    CHECK(gettimeofday(&day, NULL) == 0 && ftime(&old_style) == 0);
    CHECK(first <= day.tv_sec && day.tv_sec <= old_style.time && old_style.millitm < 1000);
    CHECK((double)old_style.time <= read_seconds(CLOCK_REALTIME));
    CHECK(gmtime(&first)->tm_year + 1900 >= 2009);
}

static void check_sleeps(void)
{
    double start = read_seconds(CLOCK_MONOTONIC);
    CHECK_EQUAL(usleep(10), 0);
    CHECK(read_seconds(CLOCK_MONOTONIC) - start >= 10e-6);
    CHECK_EQUAL(nanosleep(&(struct timespec){0, 20000000}, NULL), 0);
    CHECK(read_seconds(CLOCK_MONOTONIC) - start >= 0.02);
    CHECK_EQUAL(sleep(1), 0);
    CHECK(read_seconds(CLOCK_MONOTONIC) - start >= 1.02);
    CHECK(read_seconds(CLOCK_PROCESS_CPUTIME_ID) + 1.02 <= read_seconds(CLOCK_MONOTONIC));

    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec = 999999999;
    CHECK_EQUAL(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &deadline, NULL), 0);
    CHECK(time(NULL) > deadline.tv_sec);
    CHECK_FAILS(nanosleep(&(struct timespec){0, 1000000000}, NULL), -1, EINVAL);
    CHECK_FAILS(nanosleep(&(struct timespec){-1, 0}, NULL), -1, EINVAL);
}

static void check_processor_time(void)
{
    struct tms before;
    struct tms after;
    struct rusage usage;
    clock_t start = times(&before);
    for (double end = read_seconds(CLOCK_MONOTONIC) + 0.002; read_seconds(CLOCK_MONOTONIC) < end;)
        continue;
    clock_t minimum_ticks = (clock_t)sysconf(_SC_CLK_TCK) / 1000;
    CHECK(times(&after) - start >= minimum_ticks &&
          after.tms_utime - before.tms_utime >= minimum_ticks);
    CHECK(clock() >= after.tms_utime && getrusage(RUSAGE_SELF, &usage) == 0);
    CHECK((clock_t)(usage.ru_utime.tv_sec * CLOCKS_PER_SEC + usage.ru_utime.tv_usec) >=
          after.tms_utime);
    CHECK_FAILS(getrusage(7, &usage), -1, EINVAL);
}

int main(void)
{
    struct timespec resolution;
    CHECK(clock_getres(CLOCK_MONOTONIC, &resolution) == 0 && resolution.tv_nsec == 8);
    CHECK_FAILS(clock_gettime(99, &resolution), -1, EINVAL);
    check_time_of_day();
    check_processor_time();
    check_sleeps();
    return 0;
}
