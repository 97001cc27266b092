#ifndef CREEK_MACHINE_TIME_H
#define CREEK_MACHINE_TIME_H

/* As on Linux, where programs often divide by a million themselves. */
#define _CLOCKS_PER_SEC_ 1000000

#endif
