/* The software UART that sccKit's host offers: what the cores send to it goes to stdout, a line at
 * a time so that they do not garble each other's. */
#ifndef SCCMODEL_UART_H
#define SCCMODEL_UART_H

void uart_put(unsigned core, char byte);
void uart_flush(void);

#endif
