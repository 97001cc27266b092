/* Put and get in a program built without -DGORY. */
#include "tests/gory/put_get.c" /* NOLINT(bugprone-suspicious-include) */
