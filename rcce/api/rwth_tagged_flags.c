/* RWTH's names for the tagged flags, apart because using them makes every flag a whole line. */
#include "rcce/api/flags.h"

#include <iRCCE.h>

/* RWTH's programs tag flags from RCCE_flag_alloc, which then gives whole lines. */
int creek_tags_any_flag;

int RCCE_flag_write_tagged(RCCE_FLAG *flag, RCCE_FLAG_STATUS status, int ue, void *tag, int bytes)
{
    return iRCCE_flag_write_tagged(flag, status, ue, tag, bytes);
}

int RCCE_flag_read_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS *status, int ue, void *tag, int bytes)
{
    return iRCCE_flag_read_tagged(flag, status, ue, tag, bytes);
}

int RCCE_wait_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, void *tag, int bytes)
{
    return iRCCE_wait_tagged(flag, status, tag, bytes);
}

int RCCE_test_tagged(RCCE_FLAG flag, RCCE_FLAG_STATUS status, int *matches, void *tag, int bytes)
{
    return iRCCE_test_tagged(flag, status, matches, tag, bytes);
}
