/* The board's voltage and current sensors. Call these only at a program's request: see
 * SCC_FPGA_ISLAND_VOLTAGES. A sensor that the machine does not emulate reads 0. */
#ifndef ARCH_SCC_SENSORS_H
#define ARCH_SCC_SENSORS_H

double creek_read_domain_volts(int domain);

/* The 3.3 V supply of the whole chip. */
double creek_read_supply_volts(void);
double creek_read_supply_amperes(void);

#endif
