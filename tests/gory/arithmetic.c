/* Reductions when the program has the whole MPB. */
#include "tests/rcce/arithmetic.c" /* NOLINT(bugprone-suspicious-include) */
