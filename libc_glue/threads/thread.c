/* POSIX threads for a process whose only thread is the one that runs main. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

enum { MAIN_THREAD = 1, KEY_COUNT = 128 };

int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *)
{
    return EAGAIN;
}

pthread_t pthread_self(void)
{
    return MAIN_THREAD;
}

int pthread_equal(pthread_t first, pthread_t second)
{
    return first == second;
}

int pthread_join(pthread_t thread, void **)
{
    return thread == MAIN_THREAD ? EDEADLK : ESRCH;
}

int pthread_detach(pthread_t thread)
{
    return thread == MAIN_THREAD ? 0 : ESRCH;
}

/* The process ends with its last thread. */
void pthread_exit(void *)
{
    exit(EXIT_SUCCESS);
}

int pthread_cancel(pthread_t thread)
{
    if (thread == MAIN_THREAD)
        pthread_exit(PTHREAD_CANCELED);
    return ESRCH;
}

/* If `initialize` throws a C++ exception, the next call runs it again. */
int pthread_once(pthread_once_t *once, void (*initialize)(void))
{
    if (!once->init_executed)
        initialize();
    once->init_executed = true;
    return 0;
}

static struct {
    bool is_allocated;
    const void *value;
} keys[KEY_COUNT];

static bool is_valid_key(pthread_key_t key)
{
    return key < KEY_COUNT && keys[key].is_allocated;
}

/* A key's destructor does not run when main returns or exit is called. */
int pthread_key_create(pthread_key_t *key, void (*)(void *))
{
    for (pthread_key_t index = 0; index < KEY_COUNT; index++) {
        if (is_valid_key(index))
            continue;
        keys[index].is_allocated = true;
        keys[index].value = NULL;
        *key = index;
        return 0;
    }
    return EAGAIN;
}

int pthread_key_delete(pthread_key_t key)
{
    if (!is_valid_key(key))
        return EINVAL;
    keys[key].is_allocated = false;
    return 0;
}

int pthread_setspecific(pthread_key_t key, const void *value)
{
    if (!is_valid_key(key))
        return EINVAL;
    keys[key].value = value;
    return 0;
}

void *pthread_getspecific(pthread_key_t key)
{
    return is_valid_key(key) ? (void *)keys[key].value : NULL;
}
