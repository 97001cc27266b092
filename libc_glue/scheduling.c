/* Scheduling and affinity, as on Linux with one processor and one process. The policy and priority
 * are recorded, and have no effect, since nothing competes for the core. */
#define _GNU_SOURCE
#include "arch/p54c/cpu.h"
#include "libc_glue/host/file.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { MAXIMUM_PRIORITY = 99 };

static int current_policy = SCHED_OTHER;
static struct sched_param current_parameters;

/* Sets errno if `process` is another process. */
static bool is_this_process(pid_t process)
{
    if (process == 0 || process == _getpid())
        return true;
    errno = ESRCH;
    return false;
}

int sched_yield(void)
{
    creek_relax();
    return 0;
}

int sched_get_priority_min(int policy)
{
    if (policy == SCHED_OTHER)
        return 0;
    return policy == SCHED_FIFO || policy == SCHED_RR ? 1 : creek_fail(EINVAL);
}

int sched_get_priority_max(int policy)
{
    int minimum = sched_get_priority_min(policy);
    return minimum > 0 ? MAXIMUM_PRIORITY : minimum;
}

int sched_setscheduler(pid_t process, int policy, const struct sched_param *parameters)
{
    if (!is_this_process(process))
        return -1;
    int minimum = sched_get_priority_min(policy);
    if (minimum < 0 || !parameters || parameters->sched_priority < minimum ||
        parameters->sched_priority > sched_get_priority_max(policy))
        return creek_fail(EINVAL);
    current_policy = policy;
    current_parameters = *parameters;
    return 0;
}

int sched_getscheduler(pid_t process)
{
    return is_this_process(process) ? current_policy : -1;
}

int sched_setparam(pid_t process, const struct sched_param *parameters)
{
    return sched_setscheduler(process, current_policy, parameters);
}

int sched_getparam(pid_t process, struct sched_param *parameters)
{
    if (!is_this_process(process))
        return -1;
    *parameters = current_parameters;
    return 0;
}

int sched_getcpu(void)
{
    return 0;
}

int sched_getaffinity(pid_t process, size_t bytes, cpu_set_t *set)
{
    if (!is_this_process(process))
        return -1;
    if (bytes == 0)
        return creek_fail(EINVAL);
    memset(set, 0, bytes);
    CPU_SET(0, set);
    return 0;
}

int sched_setaffinity(pid_t process, size_t bytes, const cpu_set_t *set)
{
    if (!is_this_process(process))
        return -1;
    return bytes != 0 && CPU_ISSET(0, set) ? 0 : creek_fail(EINVAL);
}

int creek_count_cpus(const cpu_set_t *set)
{
    int count = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        count += CPU_ISSET(cpu, set);
    return count;
}
