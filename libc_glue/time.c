/* Every clock is the chip's timestamp. A core is never descheduled, so its processor time
 * is the time since boot, less what it has slept. */
#include "arch/interrupts.h"
#include "arch/machine.h"
#include "libc_glue/host/file.h"

#include <sys/resource.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum {
    NANOSECONDS = 1000000000,
    MICROSECONDS = 1000000,
    NANOSECONDS_PER_TICK = NANOSECONDS / CREEK_TIMESTAMP_HZ,
    TICKS_PER_MICROSECOND = CREEK_TIMESTAMP_HZ / MICROSECONDS,
};

static uint64_t ticks_slept;

static uint64_t get_ticks_since_boot(void)
{
    return creek_read_timestamp() - creek_start_timestamp;
}

static uint64_t get_ticks_since_epoch(void)
{
    return (uint64_t)creek_boot.start_time * CREEK_TIMESTAMP_HZ + get_ticks_since_boot();
}

static uint64_t get_cpu_ticks(void)
{
    return get_ticks_since_boot() - ticks_slept;
}

typedef uint64_t clock_reader(void);

static clock_reader *find_clock_reader(clockid_t clock)
{
    if (clock == CLOCK_REALTIME)
        return get_ticks_since_epoch;
    if (clock == CLOCK_MONOTONIC)
        return get_ticks_since_boot;
    return clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID ? get_cpu_ticks
                                                                                 : NULL;
}

static struct timespec convert_to_timespec(uint64_t ticks)
{
    return (struct timespec){(time_t)(ticks / CREEK_TIMESTAMP_HZ),
                             (long)(ticks % CREEK_TIMESTAMP_HZ) * NANOSECONDS_PER_TICK};
}

static struct timeval convert_to_timeval(uint64_t ticks)
{
    struct timespec time = convert_to_timespec(ticks);
    return (struct timeval){time.tv_sec, time.tv_nsec / (NANOSECONDS / MICROSECONDS)};
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
    clock_reader *reader = find_clock_reader(clock);
    if (!reader)
        return creek_fail(EINVAL);
    *time = convert_to_timespec(reader());
    return 0;
}

int clock_getres(clockid_t clock, struct timespec *resolution)
{
    if (!find_clock_reader(clock))
        return creek_fail(EINVAL);
    if (resolution)
        *resolution = convert_to_timespec(1);
    return 0;
}

int _gettimeofday(struct timeval *time, void *zone)
{
    if (time)
        *time = convert_to_timeval(get_ticks_since_epoch());
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

int ftime(struct timeb *time)
{
    struct timespec now = convert_to_timespec(get_ticks_since_epoch());
    *time = (struct timeb){now.tv_sec, (unsigned short)(now.tv_nsec / (NANOSECONDS / 1000)), 0, 0};
    return 0;
}

clock_t _times(struct tms *times)
{
    static_assert(CLOCKS_PER_SEC == MICROSECONDS, "newlib's clock adds these fields up");
    if (times)
        *times = (struct tms){.tms_utime = (clock_t)(get_cpu_ticks() / TICKS_PER_MICROSECOND)};
    return (clock_t)(get_ticks_since_boot() / TICKS_PER_MICROSECOND);
}

int getrusage(int who, struct rusage *usage)
{
    if (who != RUSAGE_SELF && who != RUSAGE_CHILDREN)
        return creek_fail(EINVAL);
    *usage =
        (struct rusage){.ru_utime = convert_to_timeval(who == RUSAGE_SELF ? get_cpu_ticks() : 0)};
    return 0;
}

static void sleep_for(uint64_t ticks)
{
    creek_sleep_until(creek_read_timestamp() + ticks);
    ticks_slept += ticks;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *remaining)
{
    (void)remaining; /* no signal interrupts a sleep */
    if ((clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) || time->tv_sec < 0 ||
        time->tv_nsec < 0 || time->tv_nsec >= NANOSECONDS)
        return EINVAL;
    uint64_t ticks = (uint64_t)time->tv_sec * CREEK_TIMESTAMP_HZ +
                     (uint32_t)(time->tv_nsec + NANOSECONDS_PER_TICK - 1) / NANOSECONDS_PER_TICK;
    uint64_t elapsed = flags & TIMER_ABSTIME ? find_clock_reader(clock)() : 0;
    if (ticks > elapsed)
        sleep_for(ticks - elapsed);
    return 0;
}

int nanosleep(const struct timespec *time, struct timespec *remaining)
{
    int error = clock_nanosleep(CLOCK_MONOTONIC, 0, time, remaining);
    return error ? creek_fail(error) : 0;
}

int usleep(useconds_t microseconds)
{
    sleep_for((uint64_t)microseconds * TICKS_PER_MICROSECOND);
    return 0;
}

unsigned sleep(unsigned seconds)
{
    sleep_for((uint64_t)seconds * CREEK_TIMESTAMP_HZ);
    return 0;
}
