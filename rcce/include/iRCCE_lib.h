/* Programs include this to reach RCCE's internals together with iRCCE. */
#ifndef IRCCE_LIB_H
#define IRCCE_LIB_H

#include "RCCE_lib.h"
#include "iRCCE.h"

#define FPGA_BASE 0xf9000000

#endif
