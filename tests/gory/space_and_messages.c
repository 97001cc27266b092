/* iRCCE's messages when the program has the whole MPB. */
#include "tests/compat/space_and_messages.c" /* NOLINT(bugprone-suspicious-include) */
