/* Linux's CPU sets. newlib's <sched.h> tests the name of this guard. */
#ifndef _SYS_CPUSET_H_
#define _SYS_CPUSET_H_ /* NOLINT */

#include <sys/cdefs.h>
#include <sys/types.h>

#define CPU_SETSIZE 1024

typedef struct {
    unsigned char is_member[CPU_SETSIZE];
} cpu_set_t;

__BEGIN_DECLS
int creek_count_cpus(const cpu_set_t *set);
__END_DECLS

#define CPU_ZERO(set)           ((void)__builtin_memset(set, 0, sizeof(cpu_set_t)))
#define CPU_SET(cpu, set)       ((void)((set)->is_member[cpu] = 1))
#define CPU_CLR(cpu, set)       ((void)((set)->is_member[cpu] = 0))
#define CPU_ISSET(cpu, set)     ((int)(set)->is_member[cpu])
#define CPU_COUNT(set)          creek_count_cpus(set)
#define CPU_EQUAL(first, other) (__builtin_memcmp(first, other, sizeof(cpu_set_t)) == 0)

#endif
