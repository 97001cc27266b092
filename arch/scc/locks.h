/* Reading a test-and-set register gives 1 and takes the lock, or gives 0. Any write frees it. */
#ifndef ARCH_SCC_LOCKS_H
#define ARCH_SCC_LOCKS_H

#include "arch/machine.h"
#include "arch/scc/registers.h"

static inline volatile uint32_t *creek_get_lock_register(int core)
{
    return creek_core_register(core, SCC_LOCK, SCC_LOCK_STRIDE);
}

static inline bool creek_try_lock_register(volatile uint32_t *lock)
{
    uint32_t value = __builtin_expect(creek_is_under_qemu(), 0)
                         ? __atomic_exchange_n(lock, 0, __ATOMIC_RELAXED)
                         : *lock;
    __atomic_signal_fence(__ATOMIC_ACQUIRE);
    return value & 1;
}

static inline void creek_release_lock_register(volatile uint32_t *lock)
{
    __atomic_signal_fence(__ATOMIC_RELEASE);
    *lock = 1;
}

static inline bool creek_try_lock(int core)
{
    return creek_try_lock_register(creek_get_lock_register(core));
}

static inline void creek_release_lock(int core)
{
    creek_release_lock_register(creek_get_lock_register(core));
}

#endif
