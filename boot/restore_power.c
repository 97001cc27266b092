/* sccReset -g restores each tile's divider but not its voltage (sccKit 1.4.2, sccExtApi.cpp), and
 * sccKit has no command that reaches the voltage controller. So the launcher starts the tiles at a
 * clock that is safe at any voltage, and this file does the rest. */
#include "boot/restore_power.h"

#include "abi/mesh.h"
#include "arch/machine.h"
#include "arch/scc/registers.h"

enum { VOLTAGE_DOMAINS = 6, DEFAULT_MILLIVOLTS = 1100 };

void creek_restore_power(void)
{
    if (!(creek_boot.flags & CREEK_BOOT_RESTORE_POWER))
        return;
    for (int domain = 0; domain < VOLTAGE_DOMAINS; domain++) {
        creek_request_voltage(domain, DEFAULT_MILLIVOLTS);
        creek_wait_for_voltage(domain, DEFAULT_MILLIVOLTS);
    }
    int divider = (int)(SCC_FAST_MHZ / creek_boot.core_mhz);
    for (uint32_t ue = 0; ue < creek_boot.ue_count; ue++)
        creek_set_tile_divider(creek_get_tile(creek_boot.core_of_ue[ue]), divider);
}
