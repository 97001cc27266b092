/* A flag is one byte of the MPB, or a whole line: a status word, then a tag. Every UE has a copy at
 * the same offset. Any UE writes any copy; a UE waits only on its own. */
#ifndef RCCE_API_FLAGS_H
#define RCCE_API_FLAGS_H

#include "rcce/api/mpb_space.h"
#include "rcce/api/mpb_stores.h"

#define CREEK_WHOLE_LINE RCCE_LINE_SIZE /* as a flag's location */

static inline int creek_report_flag_error(int code)
{
    return RCCE_error_return(RCCE_debug_synch, code);
}

static inline bool creek_is_line_flag(const RCCE_FLAG *flag)
{
    return flag->location == CREEK_WHOLE_LINE;
}

/* RCCE_SUCCESS, or what is wrong with the flag, with `status` for it, or with the UE. */
static inline int creek_check_flag(const RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue)
{
    if (flag == NULL)
        return creek_report_flag_error(RCCE_ERROR_FLAG_UNDEFINED);
    if (creek_get_space_offset(flag->flag_addr) >= creek_mpb_space.bytes)
        return creek_report_flag_error(flag->flag_addr == NULL
                                           ? RCCE_ERROR_FLAG_NOT_ALLOCATED
                                           : RCCE_ERROR_FLAG_NOT_IN_COMM_BUFFER);
    if ((unsigned)status > creek_mpb_space.highest_status && !creek_is_line_flag(flag))
        return creek_report_flag_error(RCCE_ERROR_FLAG_STATUS_UNDEFINED);
    return creek_is_ue(ue) ? RCCE_SUCCESS : creek_report_flag_error(RCCE_ERROR_ID);
}

static inline RCCE_FLAG_STATUS creek_get_flag_status(const RCCE_FLAG *flag, int ue)
{
    t_vcharp copy = creek_translate_address(ue, flag->flag_addr);
    creek_invalidate_mpb_lines();
    return creek_is_line_flag(flag) ? *(volatile int *)copy : *copy;
}

/* The status goes last, for a machine on which a line does not arrive in one piece. */
static inline void creek_write_flag_line(t_vcharp copy, RCCE_FLAG_STATUS status, const void *tag)
{
    struct creek_line *line = (struct creek_line *)copy;
    creek_move_seven(&line->word[1], tag);
    line->word[0] = (uint32_t)status;
}

/* Whatever this core has stored to an MPB arrives first. */
static inline void creek_set_flag(const RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue)
{
    static const uint32_t blank_tag[CREEK_LINE_WORDS - 1];
    t_vcharp copy = creek_translate_address(ue, flag->flag_addr);
    if (creek_is_line_flag(flag)) {
        creek_write_flag_line(copy, status, blank_tag);
    } else {
        creek_push_partial_line();
        creek_signal_byte(copy, (uint8_t)status);
    }
}

/* Returns whether this UE's copy of `flag` has `status`, and makes progress if it has not. */
bool creek_test_flag(const RCCE_FLAG *flag, RCCE_FLAG_STATUS status);

/* `peer` is the UE to name in a deadlock report, or CREEK_ANY_PEER. */
void creek_wait_for_flag(const RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int peer,
                         enum creek_direction direction);

#endif
