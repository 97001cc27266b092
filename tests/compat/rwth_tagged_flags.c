/* tagged_flags.c under RWTH's names, which tag a flag from RCCE_flag_alloc. */
#include <iRCCE.h>

#define iRCCE_flag_alloc_tagged RCCE_flag_alloc
#define iRCCE_flag_write_tagged RCCE_flag_write_tagged
#define iRCCE_flag_read_tagged  RCCE_flag_read_tagged
#define iRCCE_wait_tagged       RCCE_wait_tagged
#define iRCCE_test_tagged       RCCE_test_tagged

#include "tests/compat/tagged_flags.c" /* NOLINT(bugprone-suspicious-include) */
