/* A new flag must be unset, yet a faster UE may write it before this one has allocated it. So flags
 * come from bytes that are still zero from boot, as long as a line has any. Bytes that have been in
 * use are cleared by all UEs together, between two barriers. */
#include "rcce/api/flags.h"

#include <iRCCE.h>

#define ALL_BYTES UINT32_MAX

static uint32_t allocated_bytes[CREEK_SPACE_LINES]; /* a bit for each byte that belongs to a flag */

static t_vcharp get_line_address(int line)
{
    return creek_mpb_space.start + line * CREEK_LINE_BYTES;
}

/* From the high end, which buffers reach last. Returns -1 if there is none. */
static int allocate_line(void)
{
    t_vcharp line =
        (t_vcharp)creek_arena_allocate(&creek_mpb_space.arena, CREEK_LINE_BYTES, CREEK_HIGH_END);
    return line != NULL ? (int)(creek_get_space_offset(line) / CREEK_LINE_BYTES) : -1;
}

static int find_line_with_free_byte(void)
{
    for (int line = CREEK_SPACE_LINES - 1; line >= 0; line--)
        if (allocated_bytes[line] != 0 && allocated_bytes[line] != ALL_BYTES)
            return line;
    return allocate_line();
}

static void clear_free_bytes(int line)
{
    creek_push_partial_line();
    creek_barrier(&creek_world_group);
    for (int byte = 0; byte < CREEK_LINE_BYTES; byte++)
        if ((allocated_bytes[line] >> byte & 1) == 0)
            creek_signal_byte(get_line_address(line) + byte, RCCE_FLAG_UNSET);
    creek_barrier(&creek_world_group);
    creek_mpb_space.dirty[line] = allocated_bytes[line];
}

static int allocate_flag(RCCE_FLAG *flag, bool whole_line)
{
    if (flag == NULL)
        return creek_report_flag_error(RCCE_ERROR_FLAG_UNDEFINED);
    *flag = (RCCE_FLAG){.location = -1};
    int line = whole_line ? allocate_line() : find_line_with_free_byte();
    if (line < 0)
        return creek_report_flag_error(RCCE_ERROR_FLAG_NOT_ALLOCATED);
    uint32_t *dirty = &creek_mpb_space.dirty[line];
    if (whole_line ? *dirty != 0 : *dirty == ALL_BYTES)
        clear_free_bytes(line);
    int byte = __builtin_ctz(~*dirty);
    allocated_bytes[line] |= whole_line ? ALL_BYTES : 1u << byte;
    *dirty |= allocated_bytes[line];
    *flag = (RCCE_FLAG){whole_line ? CREEK_WHOLE_LINE : byte, get_line_address(line) + byte,
                        get_line_address(line)};
    return RCCE_SUCCESS;
}

int RCCE_flag_alloc(RCCE_FLAG *flag)
{
    CREEK_ENTER();
    return allocate_flag(flag, creek_program_tags_any_flag());
}

int iRCCE_flag_alloc(RCCE_FLAG *flag)
{
    CREEK_ENTER();
    return allocate_flag(flag, true);
}

typeof(iRCCE_flag_alloc) iRCCE_flag_alloc_tagged __attribute__((alias("iRCCE_flag_alloc")));

int RCCE_flag_free(RCCE_FLAG *flag)
{
    if (flag == NULL || !creek_is_in_space(flag->flag_addr, 1))
        return creek_report_flag_error(RCCE_ERROR_FLAG_UNDEFINED);
    size_t offset = creek_get_space_offset(flag->flag_addr);
    int line = (int)(offset / CREEK_LINE_BYTES);
    uint32_t bytes = creek_is_line_flag(flag) ? ALL_BYTES : 1u << offset % CREEK_LINE_BYTES;
    if ((allocated_bytes[line] & bytes) != bytes)
        return creek_report_flag_error(RCCE_ERROR_FLAG_UNDEFINED);
    allocated_bytes[line] &= ~bytes;
    if (allocated_bytes[line] == 0)
        creek_arena_free(&creek_mpb_space.arena, (uintptr_t)get_line_address(line));
    *flag = (RCCE_FLAG){.location = -1};
    return RCCE_SUCCESS;
}
