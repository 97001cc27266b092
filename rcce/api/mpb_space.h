/* The program's own part of the MPB. A program names a location by its address in its own MPB. */
#ifndef RCCE_API_MPB_SPACE_H
#define RCCE_API_MPB_SPACE_H

#include "rcce/api/arena.h"
#include "rcce/api/call.h"

#define CREEK_SPACE_LINES (CREEK_MPB_BYTES / CREEK_LINE_BYTES - CREEK_PROGRAM_LINE)

struct creek_mpb_space {
    t_vcharp start;
    size_t bytes;
    unsigned highest_status; /* of a one-byte flag */
    struct creek_arena arena;
    uint32_t dirty[CREEK_SPACE_LINES]; /* a bit for each byte that may no longer be zero */
} __attribute__((aligned(CREEK_LINE_BYTES)));

extern struct creek_mpb_space creek_mpb_space;

static inline size_t creek_get_space_offset(const volatile void *address)
{
    return (uintptr_t)address - (uintptr_t)creek_mpb_space.start;
}

static inline bool creek_is_in_space(const volatile void *address, size_t bytes)
{
    size_t offset = creek_get_space_offset(address);
    return offset <= creek_mpb_space.bytes && bytes <= creek_mpb_space.bytes - offset;
}

static inline t_vcharp creek_translate_address(int ue, const volatile void *address)
{
    return RCCE_comm_buffer[ue] + creek_get_space_offset(address);
}

#endif
