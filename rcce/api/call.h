/* What the public calls have in common. */
#ifndef RCCE_API_CALL_H
#define RCCE_API_CALL_H

#include "rcce/coll/coll.h"
#include "rcce/transport/transport.h"

#include <RCCE_lib.h>

/* Names the call for the reports of deadlocks and mismatches. */
#define CREEK_ENTER() creek_enter_call(__func__)
/* For a call that an interrupt handler may make. */
#define CREEK_ENTER_ANY_CONTEXT() (creek_core.call = __func__)

/* Set by a constructor in programs that use MPB space, for RCCE_init to call. */
extern void (*creek_open_mpb_space)(void);

static inline bool creek_is_ue(int ue)
{
    return (unsigned)ue < (unsigned)RCCE_NP;
}

static inline bool creek_is_other_ue(int ue)
{
    return creek_is_ue(ue) && ue != RCCE_IAM;
}

/* NULL unless `ue` is another UE of the run. */
static inline struct creek_endpoint *creek_find_remote_endpoint(int ue)
{
    if ((unsigned)ue >= CREEK_MAX_CORES)
        return NULL;
    struct creek_endpoint *endpoint = creek_get_endpoint(CREEK_CHANNEL_RCCE, ue);
    if (endpoint == NULL)
        unreachable();
    return creek_is_remote(endpoint) ? endpoint : NULL;
}

static inline int creek_report_error(int code)
{
    return RCCE_error_return(RCCE_debug_comm, code);
}

/* A shorter message than `expected` is delivered, with an error. */
static inline int creek_check_length(size_t received, size_t expected)
{
    return received == expected || expected == SIZE_MAX
               ? RCCE_SUCCESS
               : creek_report_error(RCCE_ERROR_MESSAGE_LENGTH);
}

/* False if `comm` is no communicator. */
static inline bool creek_get_group(const RCCE_COMM *comm, struct creek_group *group)
{
    if (comm == NULL || comm->initialized != RCCE_COMM_INITIALIZED)
        return false;
    *group = creek_make_group(comm->size, comm->my_rank, comm->member, 0);
    return true;
}

/* creek_get_group for a communicator passed by value. The caller's copy goes to stack lines that
 * stay out of the cache unless they are read, and would then cost a DRAM access per word in every
 * call. */
static inline bool creek_get_group_from_copy(const RCCE_COMM *comm, struct creek_group *group)
{
#pragma GCC unroll 8
    for (size_t offset = sizeof *comm - 1; offset >= CREEK_LINE_BYTES; offset -= CREEK_LINE_BYTES)
        creek_prefetch((const char *)comm + offset);
    return creek_get_group(comm, group);
}

#endif
