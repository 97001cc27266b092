/* POSIX unnamed semaphores, private to a core. An interrupt handler may call sem_post. */
#ifndef CREEK_SEMAPHORE_H
#define CREEK_SEMAPHORE_H

#include <sys/cdefs.h>
#include <time.h>

#define SEM_VALUE_MAX 0x7FFFFFFF

typedef struct {
    int value;
} sem_t;

__BEGIN_DECLS
int sem_init(sem_t *semaphore, int is_shared, unsigned value);
int sem_destroy(sem_t *semaphore);
int sem_post(sem_t *semaphore);
int sem_wait(sem_t *semaphore);
int sem_trywait(sem_t *semaphore);
int sem_timedwait(sem_t *semaphore, const struct timespec *deadline);
int sem_getvalue(sem_t *semaphore, int *value);
__END_DECLS

#endif
