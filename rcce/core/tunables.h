/* The runtime's tunable constants, each with the reason for its value. None affects a result. */
#ifndef RCCE_CORE_TUNABLES_H
#define RCCE_CORE_TUNABLES_H

/* Waiting */

/* Polls of one word before a wait makes progress: about 7 us, which covers a short round trip. */
#define CREEK_SPIN_LIMIT 64u
/* A timeline counts only what follows the spin as waiting, so a traced run spins less. */
#define CREEK_TRACED_SPIN_LIMIT 8u
/* Polls in the first round of a long wait. Under QEMU a poll can take milliseconds, so rounds start
 * short, and double while they take less than CREEK_QUICK_ROUND_CYCLES. */
#define CREEK_FIRST_ROUND_POLLS  16u
#define CREEK_QUICK_ROUND_CYCLES 0x10000u
/* Between reports to the launcher: about 1 ms. Waits that matter for speed end sooner. */
#define CREEK_CYCLES_PER_REPORT 0x80000u
/* Polls of one mailbox while other senders may be waiting for this core. */
#define CREEK_SHARED_SPIN_LIMIT 4u

/* The transport */

/* From this distance on, a buffer grant gains more than it costs. */
#define CREEK_FAR_HOPS 3
/* From this length on, the split and bulk protocols beat the flagged one. */
#define CREEK_LONG_PACKET_BYTES 200u
/* A receiver that is waiting, or about to, shows its RTR within these polls. */
#define CREEK_POLLS_FOR_RTR 3u
/* A receiver that granted a buffer last time does so again within these. */
#define CREEK_POLLS_FOR_GRANT 8u
/* A receiver that is at work on the last short packet frees the mailbox within these. */
#define CREEK_POLLS_FOR_OUTBOX 8u
/* Enough for a receiver to copy the whole pool into memory that is not cached. */
#define CREEK_POLLS_FOR_READER 1024
/* Enough to stay with a stream's sender that is at work, even one that reads from DRAM. */
#define CREEK_POLLS_PER_STREAM_LINE 4u
/* The pool is twice as fast as DRAM, so a send tries for it this often; at most 255. */
#define CREEK_RETRY_LIMIT 24
/* Large chunks spend fewer bytes on flags, but the receiver starts later. */
#define CREEK_LARGE_CHUNKS_FROM_BYTES (14u * 1024)
/* Per ring. One of 128 lines passes through L1's sets in step with the destination. */
#define CREEK_MAX_LARGE_CHUNKS 8
#define CREEK_MIN_LARGE_CHUNKS 5

/* iRCCE */

/* A wait list up to this long is quicker to scan than to observe. */
#define CREEK_SCANNED_ENTRIES 8

/* MPI's messages; docs/mpi.md states the first four */

/* A longer message saves more by avoiding a copy than a rendezvous costs. */
#define CREEK_MPI_EAGER_LIMIT (64u << 10)
/* Unmatched eager bytes for each sender: 12 MiB for 47 of them, of a heap of 57 MiB. */
#define CREEK_MPI_CREDIT (256u << 10)
/* Added to each message's length: the receiver's record of it. */
#define CREEK_MPI_CREDIT_OVERHEAD 128u
/* Unmatched messages beyond which a sender without credit is throttled. */
#define CREEK_MPI_MAX_UNMATCHED 256
/* A receiver publishes its matched bytes each time they pass a multiple of this power of two. */
#define CREEK_MPI_CREDIT_STEP (16u << 10)
/* Held messages that one RESUME releases, which spreads the cost of its round trip. */
#define CREEK_MPI_HELD_BATCH 64
/* Up to this many receives poll their mailboxes, in MPI_Waitany or as more are posted. */
#define CREEK_MPI_POLLED_REQUESTS 8
/* MPI_Test on the only posted source reads the doorbells this rarely: they cost three polls. */
#define CREEK_MPI_POLLS_PER_PROGRESS 16u
/* What MPI_Sendrecv_replace saves at a time; more than a packet holds, and it fits L1. */
#define CREEK_MPI_FRAGMENT_BYTES (4u << 10)
/* MPI_Sendrecv sends this much without a request, since it hardly waits for the receiver. */
#define CREEK_MPI_SENDRECV_BYTES 1024u
/* A blocking call packs this much without a request. */
#define CREEK_MPI_SCRATCH_BYTES (4u << 10)

/* One-sided communication */

/* Polls of its ack after which an origin interrupts a target that claims to be polling: the time to
 * serve a short command, plus that for each line of a long one. */
#define CREEK_RMA_SPIN_LIMIT     8u
#define CREEK_RMA_POLLS_PER_LINE 2u
/* Polls without a command after which a target stops polling, and its waits are fast again: about
 * 100 us, or the cost of some 50 interrupts. */
#define CREEK_RMA_IDLE_POLLS 256u
/* Between two interrupts a target's program gets at least this, which covers the trap's exit and
 * entry, plus an eighth of the handler's time. The backoff that achieves it is at most 2^10 polls.
 */
#define CREEK_RMA_MIN_PROGRAM_CYCLES 800u
#define CREEK_RMA_MAX_BACKOFF        10u
/* Between two polls of a window's lock, for each further core that is queued before this one: about
 * the shortest time for which a core holds it. */
#define CREEK_RMA_LOCK_BACKOFF_CYCLES 500u
/* Flushes, and polls of an ack, between two runs of the progress engine. A run costs more than a
 * direct put. */
#define CREEK_RMA_CALLS_PER_PROGRESS 16u

/* Collectives */

/* Members that may read one MPB at a time. Silicon collapses beyond about 28 on one tile. */
#define CREEK_MAX_READERS 16
/* Polls after which a non-blocking collective returns to its caller: about 2 us, within which
 * members that start together have all arrived. */
#define CREEK_BACKGROUND_SPIN_LIMIT 16u
/* Of a scan of up to one line. A barrier costs as much as about four reads. */
#define CREEK_SCAN_RADIX 4
/* The longest block of a v variant that travels with its length. Its sender copies it twice, which
 * up to here costs less than a further round of reads. */
#define CREEK_MAX_RECORD_BYTES 252u
/* In MPI_Alltoallv and MPI_Scatterv every block takes as many steps as the longest. With a longer
 * one than this, among much shorter ones, all go as messages. */
#define CREEK_MAX_UNEQUAL_BLOCK_BYTES 1024u
/* An MPI_Alltoall in place sends from a copy of its buffer up to this length. Beyond that it saves
 * the memory, and exchanges one block at a time. */
#define CREEK_MAX_ALLTOALL_COPY_BYTES (256u << 10)

/* Which algorithm serves a collective, as {kind, maximum size, maximum bytes, algorithm}. The first
 * rule that fits and whose algorithm accepts the call applies. Each limit is where the next rule
 * becomes faster on the chip model. */
/* clang-format off */
#define CREEK_COLLECTIVE_RULES \
    {CREEK_BROADCAST, 48, 8 * 28, CREEK_TREE}, \
    {CREEK_BROADCAST, 12, SIZE_MAX, CREEK_LINEAR}, \
    {CREEK_BROADCAST, 48, 19 * 28, CREEK_TREE}, \
    {CREEK_BROADCAST, 48, SIZE_MAX, CREEK_TWO_LEVEL}, \
    {CREEK_REDUCE, 48, 28, CREEK_RECURSIVE_MULTIPLYING}, \
    {CREEK_REDUCE, 48, 6 * 28, CREEK_MULTI_LANE}, \
    {CREEK_REDUCE, 48, 48, CREEK_RECURSIVE_MULTIPLYING}, \
    {CREEK_REDUCE, 3, SIZE_MAX, CREEK_LINEAR}, \
    {CREEK_REDUCE, 4, 256, CREEK_LINEAR}, \
    {CREEK_REDUCE, 8, 64, CREEK_LINEAR}, \
    {CREEK_REDUCE, 12, 32, CREEK_LINEAR}, \
    {CREEK_REDUCE, 16, SIZE_MAX, CREEK_RABENSEIFNER}, \
    {CREEK_REDUCE, 48, 1280, CREEK_TWO_LEVEL}, \
    {CREEK_REDUCE, 48, SIZE_MAX, CREEK_RABENSEIFNER}, \
    {CREEK_REDUCE_SCATTER, 48, 48, CREEK_AS_REDUCE}, \
    {CREEK_REDUCE_SCATTER, 16, SIZE_MAX, CREEK_PAIRWISE}, \
    {CREEK_REDUCE_SCATTER, 48, 768, CREEK_AS_REDUCE}, \
    {CREEK_REDUCE_SCATTER, 48, SIZE_MAX, CREEK_PAIRWISE}, \
    {CREEK_REDUCE_SCATTER, 48, SIZE_MAX, CREEK_AS_REDUCE}, \
    {CREEK_GATHER, 20, SIZE_MAX, CREEK_LINEAR}, \
    {CREEK_GATHER, 48, 32, CREEK_TWO_LEVEL}, \
    {CREEK_GATHER, 48, SIZE_MAX, CREEK_LINEAR}, \
    {CREEK_SCATTER, 31, 63, CREEK_LINEAR}, \
    {CREEK_SCATTER, 48, 12, CREEK_TWO_LEVEL}, \
    {CREEK_SCATTER, 48, 63, CREEK_LINEAR}, \
    {CREEK_SCATTER, 48, SIZE_MAX, CREEK_PAIRWISE}
/* clang-format on */

#endif
