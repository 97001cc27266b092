/* The launcher's end of abi/host_channel.h. It works on copies, and validates each of them. */
#ifndef TOOLS_RCCERUN_CHANNEL_H
#define TOOLS_RCCERUN_CHANNEL_H

#include "tools/rccerun/files.h"
#include "tools/rccerun/machine.h"
#include "tools/rccerun/ue_set.h"

enum core_state {
    CORE_BOOTING,
    CORE_RUNNING,
    CORE_EXITED,
    CORE_ABORTED, /* by MPI_Abort */
    CORE_CRASHED,
    CORE_CORRUPTED, /* its part of the channel was overwritten */
    CORE_STOPPED,   /* by channel_stop_cores */
};

struct channel_core {
    enum core_state state;
    int32_t exit_status;
    struct creek_crash crash; /* if crashed or stopped */
    char *cause;              /* of the crash, or the name of the corrupted part */

    uint32_t old_run_id;             /* what DRAM held before the core booted */
    uint32_t consumed, acknowledged; /* bytes of its ring */
    GBytes *unflushed_output;
    bool is_request_pending;
    struct file_request request;
};

struct channel {
    const struct machine *machine;
    const struct creek_boot_block *block;
    int ue_count;
    struct channel_core cores[CREEK_MAX_CORES];

    /* The UEs that crashed, aborted or exited with a status other than 0, earliest first. */
    int failures[CREEK_MAX_CORES];
    int failure_count;
    bool has_fatal_failure; /* any but an exit after finalizing */
    bool is_stopping;
    uint64_t ended; /* a bit for each UE */

    /* As of the last poll. A status means nothing while its core is CORE_BOOTING. */
    struct creek_core_status status[CREEK_MAX_CORES];
    uint8_t ring[CREEK_MAX_CORES][CREEK_RING_BYTES];
};

/* Call once the machine has started. */
struct channel *channel_new(const struct machine *machine, const struct creek_boot_block *block);
void channel_free(struct channel *channel);

/* Processes the records that the cores have written. Returns whether there were any. */
bool channel_poll(struct channel *channel);

/* Interrupts the running cores. Later polls find each one that replies in CORE_STOPPED. */
void channel_stop_cores(struct channel *channel);

/* Prints all output, including what waiting cores have not flushed. */
void channel_finish_output(struct channel *channel);

uint64_t channel_get_ues_in_state(const struct channel *channel, enum core_state state);

static inline uint64_t channel_get_all_ues(const struct channel *channel)
{
    return ue_get_bit(channel->ue_count) - 1;
}

#endif
