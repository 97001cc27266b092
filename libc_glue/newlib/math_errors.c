/* Makes libm set errno, as its math_errhandling promises; newlib's default leaves errno alone. */
#include <math.h>

_LIB_VERSION_TYPE _LIB_VERSION = _POSIX_;
