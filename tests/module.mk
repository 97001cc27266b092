# tests/AREA/fuzz/NAME.c -> $(BUILD)/tests/AREA/fuzz_NAME, a libFuzzer target under the sanitizers.
# SOURCES_<its path> or SOURCES_<its directory> names what it tests, and LIBS_ likewise.
TEST_PACKAGES += clang-22 libclang-rt-22-dev

FUZZ_SOURCES := $(wildcard tests/*/fuzz/*.c)
HOST_SOURCES += $(FUZZ_SOURCES)
fuzzer_of = $(BUILD)/$(subst /fuzz/,/fuzz_,$(basename $1))
setting_of = $($1_$2) $($1_$(patsubst %/,%,$(dir $2)))
fuzz_objects = $(patsubst %.c,$(BUILD)/obj/fuzz/%.o,$1 $(call setting_of,SOURCES,$1))

$(BUILD)/obj/fuzz/%.o: %.c Makefile $$(call module_of,$$*)
	$(call announce,CC)
	$(Q)clang-22 $(HOST_CFLAGS) -O1 $(SANITIZERS) -fsanitize=fuzzer-no-link $(call flags_of,$<) \
	    -MMD -MP -c -o $@ $<

define fuzzer
$(call fuzzer_of,$1): $$$$(call fuzz_objects,$1)
	$$(call announce,LD)
	$$(Q)clang-22 $$(SANITIZERS) -fsanitize=fuzzer -o $$@ $$^ $$(call setting_of,LIBS,$1)
test-programs: $(call fuzzer_of,$1)
endef
$(foreach source,$(FUZZ_SOURCES),$(eval $(call fuzzer,$(source))))
