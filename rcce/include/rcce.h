/* The spellings in Intel's man pages. */
#ifndef RCCE_MAN_PAGE_NAMES_H
#define RCCE_MAN_PAGE_NAMES_H

#include "RCCE.h"

typedef RCCE_COMM RCCE_comm;

#endif
