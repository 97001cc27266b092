/* The voltage controller and the six voltage domains of four tiles each. */
#ifndef SCCMODEL_POWER_H
#define SCCMODEL_POWER_H

#include "tools/sccmodel/chip.h"

/* The controller takes no command before the last one has settled. */
ticks power_get_settle_time(void);
void power_command(uint32_t word);

/* The present voltage of island `number`, which ramps linearly. */
unsigned power_get_microvolts(unsigned number);

/* Reports a tile that runs faster than its voltage allows. */
void power_check(unsigned tile);

#endif
