#ifndef TESTS_LAUNCHER_FUZZ_FUZZ_H
#define TESTS_LAUNCHER_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

#endif
