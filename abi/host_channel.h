/* The channel between the cores and the launcher, in shared DRAM that is uninitialised at boot.
 *
 *   1. A core initialises its own status and mailbox, and writes status.run_id last. Until that
 *      matches the boot block, the launcher ignores the status and does not write the mailbox.
 *      Meanwhile the word holds its earlier value, or the complement of the run's id.
 *   2. The core appends a record to its ring, then advances status.ring_written.
 *   3. The launcher reads the status, then the ring, then advances mailbox.ring_read.
 *   4. For a request, the launcher writes any reply data, then the reply word. The core has one
 *      request outstanding at most.
 *
 * A board's host writes 8 bytes at a multiple of 16, so the mailbox has that layout. It reads up to
 * 1 MB at a time, so statuses and rings together stay below that. Arrays are indexed by UE. */
#ifndef ABI_HOST_CHANNEL_H
#define ABI_HOST_CHANNEL_H

#include "abi/host_requests.h"
#include "abi/memory_map.h"

#include <stdint.h>

#define CREEK_RING_BYTES       16384u
#define CREEK_RECORD_MAX_BYTES 8192u /* of payload */
#define CREEK_REPLY_MAX_BYTES  8192u
#define CREEK_CALL_NAME_BYTES  32u
#define CREEK_NO_TAG           INT32_MIN

enum creek_wait_kind {
    CREEK_WAIT_RECEIVE,    /* a message from the peer */
    CREEK_WAIT_SEND,       /* a message to the peer */
    CREEK_WAIT_COLLECTIVE, /* the other members of a collective operation */
    CREEK_WAIT_MEMORY,     /* a flag, lock or counter, which an interrupt handler could write too */
};

/* Published by a core that has polled without progress for a while. It increments `heartbeat` after
 * each further round of polls, and starts a new `epoch` if its state changed since the last round.
 * When the wait ends, the heartbeat stops. The core writes epoch, then the other fields, then
 * heartbeat. tools/rccerun/deadlock.h has the rule that reads them. */
struct creek_wait_status {
    uint32_t epoch;
    uint32_t heartbeat;
    uint32_t wait_for_set[2]; /* a bit for each UE that could end the wait */
    int32_t peer;             /* the UE to name in a report, or -1 for any */
    int32_t tag;              /* MPI's, -1 for any, or CREEK_NO_TAG */
    uint32_t kind;            /* enum creek_wait_kind */
    uint32_t has_interrupt_handler;
    char call[CREEK_CALL_NAME_BYTES];
};

struct creek_core_status {
    uint32_t run_id;
    uint32_t ring_written;  /* bytes since boot, modulo 2^32 */
    uint32_t trace_address; /* private address of the timeline buffer, or 0 */
    uint32_t reserved[5];
    struct creek_wait_status wait;
};

/* A record is this header and its payload, padded to a multiple of 4. It may wrap around. */
struct [[gnu::packed, gnu::aligned(4)]] creek_record {
    uint16_t kind;
    uint16_t bytes;
    uint64_t timestamp; /* of the global clock: the launcher merges the rings by it */
};

enum creek_record_kind {
    CREEK_RECORD_STDOUT = 1, /* struct creek_output, then the text */
    CREEK_RECORD_STDERR,     /* struct creek_output, then the text */
    /* The core waits in a communication call. The payload is the text in stdout's buffer, which the
     * launcher prints only if the run ends before this core's next stdout record. */
    CREEK_RECORD_UNFLUSHED,
    CREEK_RECORD_EXIT,    /* struct creek_exit; the core then halts */
    CREEK_RECORD_CRASH,   /* struct creek_crash, then the cause as text; the core then halts */
    CREEK_RECORD_STOPPED, /* struct creek_crash, in reply to mailbox.stop; the core halts */
    CREEK_RECORD_REQUEST, /* struct creek_host_request, then its operands */
    CREEK_RECORD_DATA,    /* part of the data of the write request that follows */
};

struct creek_output {
    /* Changes between two records if the core made a communication call between them. While it
     * stays the same, no other core's output can be ordered between the two. */
    uint32_t sync_epoch;
};

enum creek_exit_kind {
    CREEK_EXIT_PLAIN,     /* a status other than 0 stops the other cores */
    CREEK_EXIT_FINALIZED, /* after RCCE_finalize or MPI_Finalize: the other cores run on */
    CREEK_EXIT_ABORT,     /* stops the other cores, whatever the status */
};

struct creek_exit {
    int32_t status;
    uint32_t kind; /* enum creek_exit_kind */
};

/* The core has written its caches back, so the launcher can unwind its stack in private memory. */
struct creek_crash {
    uint32_t registers[9]; /* DWARF order: eax, ecx, edx, ebx, esp, ebp, esi, edi, eip */
    int32_t status;        /* for the run: 128 + the signal that Linux would raise, or 1 */
};

struct creek_host_word {
    uint32_t low, high;
    uint32_t padding[2];
};

struct creek_mailbox {
    struct creek_host_word ring_read; /* low: bytes consumed since boot */
    struct creek_host_word reply;     /* low: the request's sequence; high: its result */
    struct creek_host_word stop;      /* low: 1 before the launcher raises LINT1 to stop the core */
    struct creek_host_word reply_data[CREEK_REPLY_MAX_BYTES / 8];
};

struct creek_channel {
    struct creek_core_status status[CREEK_MAX_CORES];
    uint8_t ring[CREEK_MAX_CORES][CREEK_RING_BYTES];
    struct creek_mailbox mailbox[CREEK_MAX_CORES];
};

static_assert(sizeof(struct creek_channel) <= CREEK_CHANNEL_BYTES, "the channel fits its region");

#endif
