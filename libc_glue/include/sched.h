/* Adds Linux's CPU sets, for which newlib then declares the affinity functions. */
#ifndef CREEK_SCHED_H
#define CREEK_SCHED_H

#include <sys/cdefs.h>

#if __GNU_VISIBLE
#include <sys/cpuset.h>
#endif

#include_next <sched.h>

#endif
