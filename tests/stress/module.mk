FLAGS_tests/stress := -debug-runtime
# One image for each layout of the MPB, which is chosen by what is linked.
STRESS_STEPS := $(patsubst %,tests/stress/steps/%.c,buffer collectives contention incast messages random rcce schedule)
SOURCES_tests/stress/plain.c := $(STRESS_STEPS)
SOURCES_tests/stress/space.c := $(STRESS_STEPS) tests/stress/steps/one_sided.c
SOURCES_tests/stress/gory.c := $(SOURCES_tests/stress/space.c)
SOURCES_tests/stress/mpi.c := $(STRESS_STEPS) tests/stress/steps/mpi.c
SOURCES_tests/stress/all.c := $(SOURCES_tests/stress/space.c) tests/stress/steps/mpi.c

.PHONY: soak
soak: all $(patsubst %,$(BUILD)/tests/stress/%,plain space gory mpi all)
	BUILD=$(BUILD) tests/stress/soak
