/* newlib's struct rusage has only the two times; programs written for Linux read the rest too. */
#ifndef CREEK_SYS_RESOURCE_H
#define CREEK_SYS_RESOURCE_H

#include <sys/time.h>

#define RUSAGE_SELF     0
#define RUSAGE_CHILDREN (-1)

struct rusage {
    struct timeval ru_utime, ru_stime;
    long ru_maxrss, ru_ixrss, ru_idrss, ru_isrss;
    long ru_minflt, ru_majflt, ru_nswap;
    long ru_inblock, ru_oublock;
    long ru_msgsnd, ru_msgrcv;
    long ru_nsignals, ru_nvcsw, ru_nivcsw;
};

__BEGIN_DECLS
int getrusage(int who, struct rusage *usage);
__END_DECLS

#endif
