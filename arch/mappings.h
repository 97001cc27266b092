/* Mappings and LUT entries that a program asks for. Failures are errno values. */
#ifndef ARCH_MAPPINGS_H
#define ARCH_MAPPINGS_H

#include "arch/p54c/paging.h"

#include <stdint.h>

int creek_add_mapping(uint32_t core_address, uint32_t bytes, enum creek_page_mode mode,
                      void **pointer);
int creek_remove_mapping(const volatile void *pointer);

uint32_t creek_get_lut_entry(int core, int slot);

/* In this core's table, and only for a slot that the runtime does not use. */
int creek_set_lut_entry(int slot, uint32_t entry);

#endif
