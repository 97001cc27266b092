/* Flags that carry up to 28 bytes in their line, which arrives in one piece. */
#include "rcce/api/flags.h"

#include "libc_glue/host/host.h"

#include <iRCCE.h>
#include <sys/param.h>

static size_t get_tag_length(const void *tag, int bytes)
{
    return tag != NULL && bytes > 0 ? MIN((size_t)bytes, CREEK_LINE_PAYLOAD) : 0;
}

static t_vcharp get_flag_line(int ue, const RCCE_FLAG *flag)
{
    if (!creek_is_line_flag(flag))
        creek_fatal("the flag has no space for a tag; allocate it with iRCCE_flag_alloc_tagged");
    return creek_translate_address(ue, flag->flag_addr);
}

/* From the line that the last read of the status brought in. */
static void copy_tag(const RCCE_FLAG *flag, int ue, void *tag, int bytes)
{
    size_t length = get_tag_length(tag, bytes);
    if (length != 0)
        creek_mpb_get(tag, get_flag_line(ue, flag) + sizeof(RCCE_FLAG_STATUS), length);
}

int iRCCE_flag_write_tagged(RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue, void *tag, int bytes)
{
    int error = creek_check_flag(flag, status, ue);
    if (error != RCCE_SUCCESS)
        return error;
    t_vcharp line = get_flag_line(ue, flag);
    size_t length = get_tag_length(tag, bytes);
    uint32_t padded[CREEK_LINE_WORDS - 1];
    if (length < CREEK_LINE_PAYLOAD) {
        memset(padded, 0, sizeof padded);
        creek_read_partial(padded, tag, length);
        tag = padded;
    }
    creek_write_flag_line(line, status, tag);
    creek_invalidate_mpb_lines();
    return RCCE_SUCCESS;
}

int iRCCE_flag_read_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS *status, int ue, void *tag, int bytes)
{
    int error = creek_check_flag(&flag, RCCE_FLAG_UNSET, ue);
    if (error != RCCE_SUCCESS)
        return error;
    RCCE_FLAG_STATUS found = creek_get_flag_status(&flag, ue);
    if (status != NULL)
        *status = found;
    if (found != RCCE_FLAG_UNSET)
        copy_tag(&flag, ue, tag, bytes);
    return RCCE_SUCCESS;
}

int iRCCE_wait_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, void *tag, int bytes)
{
    CREEK_ENTER_ANY_CONTEXT();
    int error = creek_check_flag(&flag, status, RCCE_IAM);
    if (error != RCCE_SUCCESS)
        return error;
    creek_wait_for_flag(&flag, status, CREEK_ANY_PEER, CREEK_MEMORY);
    copy_tag(&flag, RCCE_IAM, tag, bytes);
    return RCCE_SUCCESS;
}

int iRCCE_test_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int *matches, void *tag, int bytes)
{
    int error = RCCE_test_flag(flag, status, matches);
    if (error == RCCE_SUCCESS && *matches)
        copy_tag(&flag, RCCE_IAM, tag, bytes);
    return error;
}

int iRCCE_get_max_tagged_len(void)
{
    return CREEK_LINE_PAYLOAD;
}
