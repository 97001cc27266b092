#ifndef TESTS_LIBC_ERRORS_H
#define TESTS_LIBC_ERRORS_H

#include "tests/check.h"

#include <errno.h>

#define CHECK_FAILS(call, result, error) CHECK((errno = 0, (call) == (result) && errno == (error)))

#endif
