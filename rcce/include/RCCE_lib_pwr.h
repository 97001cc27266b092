/* Internals of Intel's power management that programs have come to rely on. */
#ifndef RCCE_LIB_PWR_H
#define RCCE_LIB_PWR_H

#include "RCCE.h"

#ifdef __cplusplus
extern "C" {
#endif

#define RC_GLOBAL_CLOCK_MHZ          1600
#define RC_MIN_FREQUENCY_DIVIDER     2
#define RC_MAX_FREQUENCY_DIVIDER     16
#define RC_DEFAULT_FREQUENCY_DIVIDER 3
#define RC_NUM_FREQUENCY_DIVIDERS    (RC_MAX_FREQUENCY_DIVIDER + 1)

#define RC_NUM_VOLTAGE_DOMAINS   6
#define RC_MIN_VOLTAGE_LEVEL     0
#define RC_MAX_VOLTAGE_LEVEL     6
#define RC_DEFAULT_VOLTAGE_LEVEL 4
#define RC_NUM_VOLTAGE_LEVELS    (RC_MAX_VOLTAGE_LEVEL + 1)

#define RPC_ROOT             0
#define RPC_PHYSICAL_ADDRESS 0xFB000000
#define TILEDIVIDER          0x80

/* The UEs that share this one's voltage, and its frequency. */
extern RCCE_COMM RCCE_V_COMM;
extern RCCE_COMM RCCE_F_COMM;

/* Up to date on a domain's master only. */
extern int RCCE_set_power_active;
extern int RC_current_voltage_level;
extern int RC_current_frequency_divider;

int get_divider(int tile);
void print_dividers(void);

#ifdef __cplusplus
}
#endif

#endif
