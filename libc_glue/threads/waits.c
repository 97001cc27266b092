/* Condition variables, barriers and semaphores for one thread. A wait that nothing could end is
 * reported instead of hanging. A condition variable holds its clock, and a barrier its count. */
#include "arch/interrupts.h"
#include "arch/p54c/cpu.h"
#include "libc_glue/host/file.h"
#include "libc_glue/host/host.h"

#include <pthread.h>
#include <semaphore.h>

[[noreturn]] static void report_deadlock(const char *function)
{
    creek_fatal("%s would block forever: a core has one thread", function);
}

int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes)
{
    *condition = attributes ? attributes->clock : CLOCK_REALTIME;
    return 0;
}

/* No thread can be waiting during these calls. */
int pthread_cond_signal(pthread_cond_t *)
{
    return 0;
}

[[gnu::alias("pthread_cond_signal")]] int pthread_cond_broadcast(pthread_cond_t *condition);
[[gnu::alias("pthread_cond_signal")]] int pthread_cond_destroy(pthread_cond_t *condition);

int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *)
{
    report_deadlock(__func__);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *,
                           const struct timespec *deadline)
{
    clockid_t clock = *condition == CLOCK_MONOTONIC ? CLOCK_MONOTONIC : CLOCK_REALTIME;
    int error = clock_nanosleep(clock, TIMER_ABSTIME, deadline, NULL);
    return error ? error : ETIMEDOUT;
}

int pthread_barrier_init(pthread_barrier_t *barrier, const pthread_barrierattr_t *, unsigned count)
{
    *barrier = count;
    return count == 0 ? EINVAL : 0;
}

int pthread_barrier_destroy(pthread_barrier_t *barrier)
{
    *barrier = 0;
    return 0;
}

int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    if (*barrier > 1)
        report_deadlock(__func__);
    return *barrier == 1 ? PTHREAD_BARRIER_SERIAL_THREAD : EINVAL;
}

int sem_init(sem_t *semaphore, int, unsigned value)
{
    if (value > SEM_VALUE_MAX)
        return creek_fail(EINVAL);
    semaphore->value = (int)value;
    return 0;
}

int sem_destroy(sem_t *)
{
    return 0;
}

int sem_getvalue(sem_t *semaphore, int *value)
{
    *value = semaphore->value;
    return 0;
}

/* Adds `increment` unless the value is `limit`. Returns whether it did. */
static bool try_add(sem_t *semaphore, int increment, int limit)
{
    uint32_t flags = creek_block_interrupts();
    bool is_allowed = semaphore->value != limit;
    if (is_allowed)
        semaphore->value += increment;
    creek_restore_interrupts(flags);
    return is_allowed;
}

int sem_post(sem_t *semaphore)
{
    return try_add(semaphore, 1, SEM_VALUE_MAX) ? 0 : creek_fail(EOVERFLOW);
}

int sem_trywait(sem_t *semaphore)
{
    return try_add(semaphore, -1, 0) ? 0 : creek_fail(EAGAIN);
}

int sem_wait(sem_t *semaphore)
{
    uint32_t flags = creek_block_interrupts();
    while (!try_add(semaphore, -1, 0))
        if (!creek_halt_until_handled())
            report_deadlock(__func__);
    creek_restore_interrupts(flags);
    return 0;
}

int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    while (!try_add(semaphore, -1, 0)) {
        struct timespec now;
        clock_gettime(CLOCK_REALTIME, &now);
        if (now.tv_sec != deadline->tv_sec ? now.tv_sec > deadline->tv_sec
                                           : now.tv_nsec >= deadline->tv_nsec)
            return creek_fail(ETIMEDOUT);
        creek_relax();
    }
    return 0;
}
