/* Where sccKit puts an image: sccMerge's division of DRAM and its LUTs, and sccBoot's loader. */
#ifndef SCCMODEL_LAYOUT_H
#define SCCMODEL_LAYOUT_H

#include "tools/sccmodel/image.h"

/* sccMerge's -m, -n, -lut_default, -1slot and -single_mc. */
struct layout {
    unsigned controller_gigabytes, controller_cores;
    bool fill_lut, boots_from_slot_0, shares_own_controller;
};

unsigned layout_count_private_slots(const struct layout *layout);

/* Fails if sccMerge leaves the slot unwritten. */
bool layout_get_lut_entry(const struct layout *layout, const struct placement *placement,
                          unsigned slot, uint32_t *entry);

/* Fails if the segment is neither in private memory nor in the boot page. */
bool layout_relocate(const struct layout *layout, const struct placement *placement,
                     const struct segment *segment, uint64_t *system_address);

/* The loader writes whole lines: it zeroes the gap before a segment, and leaves words of the line
 * before in the gap after it. `line` carries those from one segment to the next. */
typedef void line_writer(void *context, uint64_t address, const uint8_t line[LINE_BYTES]);
void layout_load(uint64_t address, const GByteArray *bytes, uint8_t line[LINE_BYTES],
                 line_writer *write, void *context);

#endif
