/* The RCCE_debug_ variables are declared in RCCE_lib.h. */
#include "RCCE_lib.h"
