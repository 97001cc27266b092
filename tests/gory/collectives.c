/* The collectives when the program has the whole MPB. */
#include "tests/rcce/collectives.c" /* NOLINT(bugprone-suspicious-include) */
