#include "arch/machine.h"

int creek_my_ue;
int creek_my_core;
static uint8_t ue_plus_one[CREEK_MAX_CORES];

void creek_set_identity(int core)
{
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++)
        ue_plus_one[creek_boot.core_of_ue[ue]] = (uint8_t)(ue + 1);
    creek_my_core = core;
    creek_my_ue = creek_find_ue(core);
}

int creek_find_ue(int core)
{
    return (unsigned)core < CREEK_MAX_CORES ? ue_plus_one[core] - 1 : -1;
}
