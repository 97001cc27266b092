/* RWTH's RCCE can couple two boards. A run here has one, device 0. */
#include "rcce/api/call.h"

int RCCE_dev(void)
{
    return 0;
}

int RCCE_dev_ue(void)
{
    return RCCE_IAM;
}

int RCCE_num_dev(void)
{
    return 1;
}

int RCCE_num_ues_dev(int device)
{
    return device == 0 ? RCCE_NP : 0;
}

int RCCE_ue_to_dev(int ue)
{
    return creek_is_ue(ue) ? 0 : -1;
}
