/* Programs include this file of Intel's RCCE for its two copies. */
#ifndef RCCE_MEMCPY_C
#define RCCE_MEMCPY_C

#include "RCCE.h"

#include <string.h>

#define memcpy_put RCCE_memcpy_put
#define memcpy_get RCCE_memcpy_get

#endif
