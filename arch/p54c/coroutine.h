/* Switching between stacks. A suspended coroutine is its stack pointer, which points at the address
 * where it resumes. */
#ifndef ARCH_P54C_COROUTINE_H
#define ARCH_P54C_COROUTINE_H

#include <stdint.h>

/* Returns a coroutine that will call `entry`, which must not return, on the stack below `top`. */
static inline void *creek_create_coroutine(uintptr_t *top, void (*entry)(void))
{
    top[-1] = 0; /* the return address, which ends a backtrace */
    top[-2] = (uintptr_t)entry;
    return &top[-2];
}

/* Stores the caller in `suspended` and resumes `coroutine`. Returns when the caller is resumed. */
static inline void creek_switch_coroutine(void **suspended, void *coroutine)
{
    __asm__ volatile("push %%ebp; call 1f; jmp 2f\n"
                     "1: mov %%esp, (%0); mov %1, %%esp; ret\n"
                     "2: pop %%ebp"
                     : "+a"(suspended), "+d"(coroutine)
                     :
                     : "ebx", "ecx", "esi", "edi", "st", "st(1)", "st(2)", "st(3)", "st(4)",
                       "st(5)", "st(6)", "st(7)", "cc", "memory");
}

#endif
