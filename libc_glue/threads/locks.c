/* Mutexes, spin locks and read-write locks for one thread. A lock that is held is held by the
 * caller, so a call that would block forever returns EDEADLK.
 *
 * Each lock is one word: a count of acquisitions, and IS_REENTRANT if the holder may acquire it
 * again (a recursive mutex, or a read-write lock that is held for reading). */
#include <errno.h>
#include <pthread.h>
#include <stdint.h>

enum : uint32_t { IS_REENTRANT = 1u << 31, COUNT_MASK = IS_REENTRANT - 1 };

static uint32_t get_state(const uint32_t *lock)
{
    static_assert(PTHREAD_MUTEX_INITIALIZER == PTHREAD_RWLOCK_INITIALIZER);
    return *lock == PTHREAD_MUTEX_INITIALIZER ? 0 : *lock;
}

static bool is_held(const uint32_t *lock)
{
    return get_state(lock) & COUNT_MASK;
}

static int acquire_lock(uint32_t *lock, int error_if_held)
{
    if (is_held(lock) && !(*lock & IS_REENTRANT))
        return error_if_held;
    *lock = get_state(lock) + 1;
    return 0;
}

static int release_lock(uint32_t *lock)
{
    if (!is_held(lock))
        return EPERM;
    --*lock;
    return 0;
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes)
{
    *mutex = attributes && attributes->type == PTHREAD_MUTEX_RECURSIVE ? IS_REENTRANT : 0;
    return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex)
{
    return is_held(mutex) ? EBUSY : 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    return acquire_lock(mutex, EDEADLK);
}

int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return acquire_lock(mutex, EBUSY);
}

int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *)
{
    return acquire_lock(mutex, EDEADLK);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    return release_lock(mutex);
}

int pthread_spin_init(pthread_spinlock_t *lock, int)
{
    return pthread_mutex_init(lock, NULL);
}

[[gnu::alias("pthread_mutex_destroy")]] int pthread_spin_destroy(pthread_spinlock_t *lock);
[[gnu::alias("pthread_mutex_lock")]] int pthread_spin_lock(pthread_spinlock_t *lock);
[[gnu::alias("pthread_mutex_trylock")]] int pthread_spin_trylock(pthread_spinlock_t *lock);
[[gnu::alias("pthread_mutex_unlock")]] int pthread_spin_unlock(pthread_spinlock_t *lock);

static int acquire_rwlock(pthread_rwlock_t *lock, bool is_reader, int error_if_held)
{
    if (!is_held(lock))
        *lock = is_reader ? IS_REENTRANT : 0;
    else if (!is_reader)
        return error_if_held;
    return acquire_lock(lock, error_if_held);
}

int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *)
{
    return pthread_mutex_init(lock, NULL);
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
    return acquire_rwlock(lock, true, EDEADLK);
}

int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock)
{
    return acquire_rwlock(lock, true, EBUSY);
}

int pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *)
{
    return acquire_rwlock(lock, true, EDEADLK);
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
    return acquire_rwlock(lock, false, EDEADLK);
}

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock)
{
    return acquire_rwlock(lock, false, EBUSY);
}

int pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *)
{
    return acquire_rwlock(lock, false, EDEADLK);
}

[[gnu::alias("pthread_mutex_destroy")]] int pthread_rwlock_destroy(pthread_rwlock_t *lock);
[[gnu::alias("pthread_mutex_unlock")]] int pthread_rwlock_unlock(pthread_rwlock_t *lock);
