/* For -check: which writes of other cores a core's program has observed, and when it has signalled.
 * All sequence numbers (storage.h) are 0 without -check. */
#ifndef SCCMODEL_OBSERVER_H
#define SCCMODEL_OBSERVER_H

#include <stdint.h>

enum { RECENT_SIGNALS = 64, HANDLER_STORES = 64 };

struct observer {
    uint64_t sequence; /* of the latest write by another core that the running code has observed */

    /* A signal is a request by which a program can release its earlier stores: an uncached or MPBT
     * write, or a register read with a side effect. */
    uint64_t signal_count;
    uint64_t signal_sequences[RECENT_SIGNALS];

    /* What an interrupt handler observes reaches the interrupted code only through a variable that
     * the handler stores and that code then loads. */
    bool is_in_handler, tracks_handler_stores;
    uint32_t interrupted_esp;
    uint64_t interrupted_sequence;
    struct handler_store {
        uint32_t word_index; /* the linear address divided by 4 */
        uint64_t sequence;
    } handler_stores[HANDLER_STORES];
};

static inline void observer_record_read(struct observer *observer, uint64_t sequence)
{
    if (sequence > observer->sequence)
        observer->sequence = sequence;
}

static inline void observer_record_signal(struct observer *observer, uint64_t sequence)
{
    observer->signal_sequences[observer->signal_count++ % RECENT_SIGNALS] = sequence;
}

/* Returns the sequence number of the signal that followed the first `signal_count`, or of a later
 * one if that is too old; UINT64_MAX if there is none yet. */
uint64_t observer_find_signal(const struct observer *observer, uint64_t signal_count);

/* `esp` is the interrupted code's. */
void observer_enter_handler(struct observer *observer, uint32_t esp);
void observer_handle_iret(struct observer *observer, uint32_t esp);

/* Call these for each access at the linear `address` while tracks_handler_stores is set. */
void observer_record_store(struct observer *observer, uint32_t address);
void observer_record_load(struct observer *observer, uint32_t address);

#endif
