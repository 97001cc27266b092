/* -profile: where the cycles of all cores went, by function. */
#ifndef SCCMODEL_PROFILE_H
#define SCCMODEL_PROFILE_H

#include <stdio.h>

/* Returns whether it could write everything. */
bool profile_print(FILE *file);

#endif
