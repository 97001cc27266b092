/* Sets of UEs, a bit for each, as they appear in messages. */
#ifndef TOOLS_RCCERUN_UE_SET_H
#define TOOLS_RCCERUN_UE_SET_H

#include "abi/memory_map.h"

#include <stdint.h>

static inline uint64_t ue_get_bit(int ue)
{
    return UINT64_C(1) << ue;
}

/* Returns "UE 3" or "UEs 0-5, 7". */
char *ue_set_format(uint64_t ues);

/* Returns "has" or "have". */
const char *ue_set_conjugate_have(uint64_t ues);

/* Frees and clears every entry of `texts` that equals `text`, and returns their UEs. */
uint64_t ue_set_take_equal(char *texts[CREEK_MAX_CORES], const char *text);

#endif
