TEST_PACKAGES += dpkg-dev

FLAGS_tests/toolchain/memory.c := -fno-builtin

# clang-tidy needs the omp.h that -fopenmp selects.
FLAGS_tests/toolchain/programs/openmp.c := -isystem $(SYSROOT)/include/openmp
$(BUILD)/obj/lint/tests/toolchain/programs/openmp.c.tidy: | $(SYSROOT)/lib/libgomp.a
