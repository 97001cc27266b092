/* Detection of spin-wait loops.
 *
 * Tracking starts when the core reads a mesh address twice with no write between, and at regular
 * intervals. A loop is proven when two consecutive iterations take the same path, make the same
 * stores and the same reads with the same timing, and change no register except one down-counter.
 * Every further iteration is then identical until a line that the loop reads is written. */
#ifndef SCCMODEL_SPIN_H
#define SCCMODEL_SPIN_H

#include "tools/sccmodel/mesh.h"

enum { MAX_POLLS = 64, GENERAL_REGISTERS = 8, RECENT_READS = 128 };

/* One mesh read of an iteration. */
struct poll {
    struct timing timing;
    uint64_t location;
    ticks gap; /* from the last completion, or the iteration's start, to the arrival */
    ticks completion;
    struct reply reply;
};

struct iteration {
    uint64_t hash; /* of its path, reads and timing */
    unsigned polls, blocks;
    uint8_t non_counter_registers;
    ticks tail; /* from the last completion to the iteration's end */
};

struct spin {
    bool is_tracking;
    bool at_head;     /* the next block starts an iteration */
    uint64_t effects; /* a hash of the iteration's stores and of its branches' predictions */
    uint32_t blocks;

    const struct block *anchor; /* an iteration ends with this block, */
    bool anchor_reads;          /* and, if this is set, with its read of */
    uint32_t anchor_address;    /* this address */
    unsigned iterations;
    ticks mark;     /* the last completion, or the iteration's start */
    ticks bus_free; /* the core's, at the iteration's start */
    struct iteration iteration;
    uint64_t last_hash;
    uint32_t registers[GENERAL_REGISTERS], last_changes[GENERAL_REGISTERS];

    uint32_t epoch;
    struct {
        uint32_t physical, epoch;
    } recent[RECENT_READS];
    struct poll polls[MAX_POLLS];
};

static inline void spin_record_effect(struct spin *spin, uint64_t where, uint64_t what)
{
    if (spin->is_tracking)
        spin->effects = mix_bits(mix_bits(spin->effects + where) + what);
}

void spin_record_read(struct core *core, uint32_t physical, ticks arrival, const struct poll *poll);

/* Call it at the start of a block while spin.watching, and periodically otherwise. */
void spin_record_block(struct core *core, const struct block *block);

/* Stops tracking: the core had a side effect that a spin-wait cannot have. */
void spin_cancel(struct core *core);

/* Restarts the proof: a polled line, the caches or the TLBs have changed. */
void spin_invalidate(struct core *core);

#endif
