/* Each invalid call must end the run with the message that tests/compat/runs expects. */
#include "tests/check.h"

#include <iRCCE_lib.h>

int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    RCCE_FLAG flag;
    RCCE_flag_alloc(&flag);
    if (strcmp(argv[1], "flag") == 0)
        RCCE_wait_until(flag, RCCE_FLAG_SET);
    if (strcmp(argv[1], "lock") == 0)
        RCCE_acquire_lock(0);
    if (strcmp(argv[1], "tag") == 0)
        iRCCE_flag_write_tagged(&flag, RCCE_FLAG_SET, 0, &argc, sizeof argc);
    if (strcmp(argv[1], "lut") == 0)
        writeLUT(0, 0);
    return RCCE_finalize();
}
