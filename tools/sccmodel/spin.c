#include "tools/sccmodel/spin.h"

#include "tools/sccmodel/core.h"
#include "tools/sccmodel/engine.h"
#include "tools/sccmodel/parking.h"

#include <string.h>

enum { MAX_BLOCKS = 1024, MAX_BLOCKS_WITHOUT_READS = 16, MAX_ITERATIONS = 8, NO_COUNTER = -1 };

static void add_to_hash(struct iteration *iteration, uint64_t value)
{
    iteration->hash = mix_bits(iteration->hash + value);
}

void spin_cancel(struct core *core)
{
    if (core->spin.is_tracking)
        parking_unwatch(core);
    core->spin.is_tracking = false;
    core->spin.epoch++;
}

void spin_invalidate(struct core *core)
{
    core->spin.iterations = 0;
}

static void start_tracking(struct core *core, const struct block *block, bool reads,
                           uint32_t address)
{
    struct spin *spin = &core->spin;
    spin->is_tracking = spin->at_head = true;
    spin->anchor = block;
    spin->anchor_reads = reads;
    spin->anchor_address = address;
    spin->iterations = 0;
    spin->iteration = (struct iteration){0};
}

void spin_record_read(struct core *core, uint32_t physical, ticks arrival, const struct poll *poll)
{
    struct spin *spin = &core->spin;
    if (spin->is_tracking && spin->anchor_reads) {
        if (spin->iteration.polls == MAX_POLLS) {
            spin_cancel(core);
            return;
        }
        struct poll *recorded = &spin->polls[spin->iteration.polls++];
        *recorded = *poll;
        recorded->gap = arrival - spin->mark;
        spin->mark = poll->completion;
        add_to_hash(&spin->iteration, recorded->gap << 32 | physical);
        uint64_t words[LINE_BYTES / 8];
        memcpy(words, poll->reply.data, LINE_BYTES);
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
            add_to_hash(&spin->iteration, words[i]);
        parking_watch(core, poll->timing.server);
        spin->at_head |= core->block == spin->anchor && physical == spin->anchor_address;
        return;
    }

    spin->is_tracking = false;
    unsigned slot = (physical * 0x9E3779B1U >> 16) % RECENT_READS;
    if (board.skip_waits && spin->recent[slot].physical == physical &&
        spin->recent[slot].epoch == spin->epoch)
        start_tracking(core, core->block, true, physical);
    spin->recent[slot].physical = physical;
    spin->recent[slot].epoch = spin->epoch;
}

/* Fails unless at most one register changed, and that one only counts down. */
static bool find_counter(const struct spin *spin, const uint32_t *changes, int *counter)
{
    *counter = NO_COUNTER;
    for (int i = 0; i < GENERAL_REGISTERS; i++) {
        if (changes[i] != spin->last_changes[i])
            return false;
        if (!changes[i])
            continue;
        if (*counter != NO_COUNTER || changes[i] != UINT32_MAX ||
            spin->iteration.non_counter_registers >> i & 1)
            return false;
        *counter = i;
    }
    return true;
}

/* While a counter stays above zero and below the sign bit, decrementing it sets the same flags. */
static void skip_iterations(struct core *core, int counter)
{
    struct spin *spin = &core->spin;
    uint64_t max_iterations = UINT32_MAX;
    if (counter != NO_COUNTER) {
        uint32_t distance = spin->registers[counter] & INT32_MAX;
        max_iterations = distance > 2 ? distance - 2 : 0;
    }
    uint64_t skipped = parking_park(core, max_iterations, counter == NO_COUNTER);
    if (counter != NO_COUNTER) {
        spin->registers[counter] -= (uint32_t)skipped;
        engine_set_general(core, counter, spin->registers[counter]);
    }
}

static void end_iteration(struct core *core)
{
    struct spin *spin = &core->spin;
    uint32_t changes[GENERAL_REGISTERS];
    for (int i = 0; i < GENERAL_REGISTERS; i++) {
        uint32_t value = engine_get_general(core, i);
        changes[i] = value - spin->registers[i];
        spin->registers[i] = value;
    }
    spin->iteration.tail = core->now - spin->mark;
    add_to_hash(&spin->iteration, spin->iteration.tail);
    add_to_hash(&spin->iteration, spin->effects);

    int counter = NO_COUNTER;
    if (++spin->iterations >= 3 && spin->iteration.hash == spin->last_hash &&
        find_counter(spin, changes, &counter)) {
        skip_iterations(core, counter);
        spin->iterations = 1;
    }
    memcpy(spin->last_changes, changes, sizeof changes);
    spin->last_hash = spin->iteration.hash;
    spin->iteration = (struct iteration){0};
    spin->effects = 0;
    spin->mark = core->now;
    spin->bus_free = core->bus_free;
    spin->at_head = false;
}

void spin_record_block(struct core *core, const struct block *block)
{
    struct spin *spin = &core->spin;
    if (!spin->is_tracking) {
        if (!board.skip_waits)
            return;
        start_tracking(core, block, false, 0);
    }
    if (spin->at_head || (!spin->anchor_reads && block == spin->anchor))
        end_iteration(core);

    struct iteration *iteration = &spin->iteration;
    add_to_hash(iteration, block->pc);
    iteration->non_counter_registers |= block->non_counter_registers;
    unsigned limit = spin->anchor_reads ? MAX_BLOCKS : MAX_BLOCKS_WITHOUT_READS;
    if (block->has_hidden_state || ++iteration->blocks > limit || spin->iterations > MAX_ITERATIONS)
        spin_cancel(core);
}
