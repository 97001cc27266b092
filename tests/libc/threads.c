/* POSIX threads, locks and semaphores in a process with one thread. */
#include "creekbed/chip.h"
#include "tests/libc/errors.h"

#include <pthread.h>
#include <semaphore.h>

static int call_count;
static sem_t semaphore;

static void count_call(void)
{
    call_count++;
}

static void *start_thread(void *argument)
{
    count_call();
    return argument;
}

static void check_thread(void)
{
    pthread_t thread;
    CHECK_EQUAL(pthread_create(&thread, NULL, start_thread, NULL), EAGAIN);
    CHECK_EQUAL(pthread_join(pthread_self(), NULL), EDEADLK);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    CHECK(pthread_once(&once, count_call) == 0 && pthread_once(&once, count_call) == 0);
    CHECK_EQUAL(call_count, 1);

    pthread_key_t first, second;
    CHECK(pthread_key_create(&first, NULL) == 0 && pthread_key_create(&second, NULL) == 0);
    CHECK(pthread_setspecific(first, &once) == 0 && pthread_getspecific(first) == &once);
    CHECK(!pthread_getspecific(second) && pthread_key_delete(first) == 0);
    CHECK_EQUAL(pthread_setspecific(first, &once), EINVAL);
}

static void check_mutexes(void)
{
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    CHECK_EQUAL(pthread_mutex_unlock(&mutex), EPERM);
    CHECK(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == EBUSY);
    CHECK(pthread_mutex_lock(&mutex) == EDEADLK && pthread_mutex_destroy(&mutex) == EBUSY);
    CHECK(pthread_mutex_unlock(&mutex) == 0 && pthread_mutex_destroy(&mutex) == 0);

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    CHECK_EQUAL(pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE), 0);
    pthread_mutex_init(&mutex, &attributes);
    CHECK(pthread_mutex_lock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == 0);
    CHECK(pthread_mutex_unlock(&mutex) == 0 && pthread_mutex_unlock(&mutex) == 0);
    CHECK_EQUAL(pthread_mutex_unlock(&mutex), EPERM);
}

static void check_read_write_lock(void)
{
    pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    CHECK(pthread_rwlock_rdlock(&lock) == 0 && pthread_rwlock_rdlock(&lock) == 0);
    CHECK_EQUAL(pthread_rwlock_trywrlock(&lock), EBUSY);
    CHECK(pthread_rwlock_unlock(&lock) == 0 && pthread_rwlock_unlock(&lock) == 0);
    CHECK(pthread_rwlock_wrlock(&lock) == 0 && pthread_rwlock_rdlock(&lock) == EDEADLK);
    CHECK(pthread_rwlock_unlock(&lock) == 0 && pthread_rwlock_destroy(&lock) == 0);
}

static void post_semaphore(void)
{
    creek_chip_set_timer(0, NULL);
    sem_post(&semaphore);
}

static void check_waits(void)
{
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    pthread_mutex_lock(&mutex);
    CHECK_EQUAL(pthread_cond_timedwait(&condition, &mutex, &deadline), ETIMEDOUT);

    pthread_barrier_t barrier;
    CHECK_EQUAL(pthread_barrier_init(&barrier, NULL, 1), 0);
    CHECK_EQUAL(pthread_barrier_wait(&barrier), PTHREAD_BARRIER_SERIAL_THREAD);

    CHECK(sem_init(&semaphore, 0, 1) == 0 && sem_wait(&semaphore) == 0);
    CHECK_FAILS(sem_trywait(&semaphore), -1, EAGAIN);
    CHECK_FAILS(sem_timedwait(&semaphore, &deadline), -1, ETIMEDOUT);
    creek_chip_set_timer(100, post_semaphore);
    CHECK_EQUAL(sem_wait(&semaphore), 0);
}

int main(void)
{
    check_thread();
    check_mutexes();
    check_read_write_lock();
    check_waits();
    puts("no timer remains");
    return sem_wait(&semaphore);
}
