/* What trap_entry.S and traps.c share. */
#ifndef BOOT_TRAPS_H
#define BOOT_TRAPS_H

#include <stdint.h>

struct creek_trap_frame {
    uint32_t edi, esi, ebp, unused, ebx, edx, ecx, eax; /* PUSHAD */
    uint32_t vector, error;
    uint32_t eip, cs, eflags;
};

struct creek_trap_entry {
    uint32_t vector, address;
};

extern const struct creek_trap_entry creek_trap_entries[]; /* ends with address 0 */

void creek_install_traps(void);
void creek_handle_trap(struct creek_trap_frame *frame);

#endif
