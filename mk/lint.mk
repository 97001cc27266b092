# `make lint` checks the files that changed since it last passed them; FILES narrows it to some
# files or directories. `make format` lays the C files out.
LINT_PACKAGES += clang-format-22 clang-tidy-22 shellcheck

SOURCE_DIRECTORIES := $(filter-out build/ $(BUILD)/,$(wildcard */)) .ci
LINTED := $(patsubst ./%,%,$(call files_under,$(or $(FILES),$(SOURCE_DIRECTORIES)),*))
LINTED_C := $(filter %.c %.h %.cpp,$(LINTED))
LINTED_SCRIPTS = $(shell awk 'FNR == 1 && /^#(!.*sh$$| shellcheck)/ { print FILENAME } { nextfile }' \
                     $(LINTED) </dev/null)

HOST_SOURCES += $(foreach unit,$(filter %_unit.c,$(TEST_SOURCES)),$(unit) $(SOURCES_$(unit)))
is_host_source = $(filter tools/% $(HOST_SOURCES),$1)
GUEST_TIDY_FLAGS := --target=i586-elf -march=pentium -nostdlibinc -D__CREEKBED__ \
                    $(filter-out -f%,$(RUNTIME_CFLAGS)) -isystem libc_glue/include \
                    -isystem $(SYSROOT)/include/newlib
# gcc is the judge of compiler warnings, and some of a file's flags are for it alone.
tidy_flags = $(if $(call is_host_source,$1),$(HOST_CFLAGS),$(GUEST_TIDY_FLAGS)) \
             $(filter-out -f% -m% -W% -debug-runtime,$(call flags_of,$1)) -w

.PHONY: lint lint-files lint-layers lint-format format
lint:
	$(if $(filter-out $(wildcard $(FILES)),$(FILES)),$(error FILES names something that is missing))
	@$(MAKE) $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) --keep-going --output-sync lint-files

lint-files: $(patsubst %,$(BUILD)/obj/lint/%.tidy,$(filter %.c,$(LINTED))) \
            $(LINTED_SCRIPTS:%=$(BUILD)/obj/lint/%.shell) lint-layers lint-format
	@echo "lint: clean"

lint-layers:
	$(Q)mk/check-layers $(LINTED_C) $(filter %.S,$(LINTED))

lint-format:
	$(Q)clang-format-22 --dry-run --Werror $(LINTED_C) </dev/null

$(BUILD)/obj/lint/%.tidy: % .clang-tidy $$(call module_of,$$*) | $(NEWLIB_HEADERS) $(LINT_NEEDS)
	@mkdir -p $(@D)
	$(Q)clang-tidy-22 --quiet $< -- $(call tidy_flags,$<) -fno-caret-diagnostics \
	    -Wp,-dependency-file,$@.d,-MT,$@,-MP
	@touch $@

$(BUILD)/obj/lint/%.shell: % tests/lib.sh
	@mkdir -p $(@D)
	$(Q)shellcheck --external-sources $<
	@touch $@

format:
	clang-format-22 -i $(LINTED_C)
