/* shared_memory.c with shared DRAM cached. */
#define SHMADD_CACHEABLE
#include "tests/compat/shared_memory.c" /* NOLINT(bugprone-suspicious-include) */
