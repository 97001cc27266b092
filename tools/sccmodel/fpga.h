/* The system FPGA's registers: timestamp, atomic counters and interrupt controller. */
#ifndef SCCMODEL_FPGA_H
#define SCCMODEL_FPGA_H

#include "tools/sccmodel/registers.h"

void fpga_power_on(void);
enum register_read fpga_read(uint32_t offset, struct register_value *value);
bool fpga_write(uint32_t offset, uint32_t value);

#endif
