#ifndef BOOT_RESTORE_POWER_H
#define BOOT_RESTORE_POWER_H

/* Implements CREEK_BOOT_RESTORE_POWER. Call on UE 0 once every core has started: until then the
 * host still writes the tiles' clock registers, which also hold the reset bits. */
void creek_restore_power(void);

#endif
