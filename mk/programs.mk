# Applications and tests. Guest programs go through rccecc, like a user's.
#   apps/NAME/*.c            -> $(BUILD)/apps/NAME
#   tests/AREA/NAME.c        -> $(BUILD)/tests/AREA/NAME
#   tests/AREA/NAME_unit.c   -> $(BUILD)/tests/AREA/NAME_unit, a host program, with sanitizers
# SOURCES_<path> and LIBS_<path> add to a program; its path is the app's directory or the test's file.
AREAS := $(notdir $(patsubst %/,%,$(wildcard tests/*/)))
TEST_SOURCES := $(wildcard $(AREAS:%=tests/%/*.c))
APPS := $(patsubst %/,$(BUILD)/%,$(sort $(dir $(wildcard apps/*/*.c))))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(filter %_unit.c,$(TEST_SOURCES)))
GUEST_TESTS := $(patsubst %.c,$(BUILD)/%,$(filter-out %_unit.c,$(TEST_SOURCES)))
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

guest_objects = $(patsubst %.c,$(BUILD)/obj/guest/%.o,$1 $(SOURCES_$2))
unit_objects = $(patsubst %.c,$(BUILD)/obj/sanitized/%.o,$1 $(SOURCES_$1))
program_cflags = $(GUEST_CFLAGS) $(if $(filter tests/%,$1),-I.)

$(BUILD)/obj/guest/%.o: %.c Makefile $$(call module_of,$$*) | $(COMPILER) $(RCCE_HEADERS)
	$(call announce,CC)
	$(Q)$(RCCECC) $(call program_cflags,$<) $(call flags_of,$<) -MD -MP -c -o $@ $<

$(APPS): $(BUILD)/%: $$(call guest_objects,$$(wildcard $$*/*.c),$$*) $(TOOLCHAIN)
	$(call announce,LD)
	$(Q)$(RCCECC) $(FLAGS_$*) -o $@ $(filter %.o,$^) $(LIBS_$*)

$(GUEST_TESTS): $(BUILD)/%: $$(call guest_objects,$$*.c,$$*.c) $(TOOLCHAIN) \
                            $$(if $$(filter -debug-runtime,$$(call flags_of,$$*.c)),$(DEBUG_ARCHIVE))
	$(call announce,LD)
	$(Q)$(RCCECC) $(call flags_of,$*.c) -o $@ $(filter %.o,$^) $(LIBS_$*.c)

$(BUILD)/obj/sanitized/%.o: %.c Makefile $$(call module_of,$$*)
	$(call announce,CC)
	$(Q)$(CC) $(HOST_CFLAGS) $(SANITIZERS) $(call flags_of,$<) -MMD -MP -c -o $@ $<

$(UNIT_TESTS): $(BUILD)/%: $$(call unit_objects,$$*.c)
	$(call announce,LD)
	$(Q)$(CC) $(SANITIZERS) -o $@ $(filter %.o,$^) $(LIBS_$*.c)

.PHONY: test test-programs
test-programs: all $(GUEST_TESTS) $(UNIT_TESTS)

test: test-programs
	BUILD=$(BUILD) tests/run $(AREAS)
