#include "tools/sccmodel/observer.h"

#include "tools/sccmodel/board.h"

#include <glib.h>

enum { HANDLER_STACK_BYTES = 0x10000 };

uint64_t observer_find_signal(const struct observer *observer, uint64_t signal_count)
{
    if (signal_count == observer->signal_count)
        return UINT64_MAX;
    uint64_t age = MIN(observer->signal_count - signal_count, RECENT_SIGNALS);
    return observer->signal_sequences[(observer->signal_count - age) % RECENT_SIGNALS];
}

static bool is_in_handler_stack(const struct observer *observer, uint32_t address)
{
    return observer->interrupted_esp - address - 1 < HANDLER_STACK_BYTES;
}

void observer_enter_handler(struct observer *observer, uint32_t esp)
{
    bool is_nested = observer->is_in_handler && is_in_handler_stack(observer, esp);
    if (!board.check || is_nested)
        return;
    observer->is_in_handler = observer->tracks_handler_stores = true;
    observer->interrupted_esp = esp;
    observer->interrupted_sequence = observer->sequence;
}

void observer_handle_iret(struct observer *observer, uint32_t esp)
{
    if (observer->is_in_handler && esp == observer->interrupted_esp) {
        observer->is_in_handler = false;
        observer->sequence = observer->interrupted_sequence;
    }
}

void observer_record_store(struct observer *observer, uint32_t address)
{
    struct handler_store *store = &observer->handler_stores[address / 4 % HANDLER_STORES];
    if (observer->is_in_handler && !is_in_handler_stack(observer, address))
        *store = (struct handler_store){address / 4, observer->sequence};
    else if (store->word_index == address / 4)
        store->sequence = 0;
}

void observer_record_load(struct observer *observer, uint32_t address)
{
    const struct handler_store *store = &observer->handler_stores[address / 4 % HANDLER_STORES];
    if (store->word_index == address / 4)
        observer_record_read(observer, store->sequence);
}
