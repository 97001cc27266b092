/* Flags in a program built without -DGORY. */
#include "tests/gory/flags.c" /* NOLINT(bugprone-suspicious-include) */
