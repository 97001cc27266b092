# The runtime: every source under boot/, arch/ and libc_glue/ goes into the base archive, and every
# source under rcce/ into the messaging archive, whose debug build also evaluates assertions.
files_under = $(sort $(shell find $(wildcard $1) /dev/null -type f -name '$2'))
objects_under = $(patsubst %,$(BUILD)/obj/runtime/%.o,$(call files_under,$1,*.[cS]))
# A directory's time changes when a source leaves it, which no object's time would show.
directories_under = $(addsuffix /.,$(shell find $(wildcard $1) /dev/null -type d))

BASE_DIRECTORIES := boot arch libc_glue
RUNTIME_MODULES := $(call files_under,$(BASE_DIRECTORIES) rcce,module.mk)
BASE_ARCHIVE := $(SYSROOT)/lib/libcreekbase.a
RCCE_ARCHIVE := $(SYSROOT)/lib/libcreekrcce.a
DEBUG_ARCHIVE := $(SYSROOT)/lib/debug/libcreekrcce.a
LINKER_SCRIPT := $(SYSROOT)/lib/image.lds
RCCE_HEADERS := $(patsubst rcce/include/%,$(SYSROOT)/include/rcce/%, \
                    $(call files_under,rcce/include,*))
GLUE_HEADERS := $(patsubst libc_glue/include/%,$(SYSROOT)/include/glue/%, \
                    $(call files_under,libc_glue/include,*))

# What rccecc needs to compile, and to link as well.
COMPILER := $(RCCECC_FILES) $(NEWLIB_HEADERS) $(GLUE_HEADERS)
TOOLCHAIN := $(COMPILER) $(RCCE_HEADERS) $(AUDIT) $(BASE_ARCHIVE) $(RCCE_ARCHIVE) \
             $(NEWLIB_ARCHIVES) $(LINKER_SCRIPT)

# Padding code to 16 bytes gains the P54C nothing. Saving registers one by one, only on the paths
# that use them, is longer and slower than pushing them.
RUNTIME_CFLAGS := $(GUEST_CFLAGS) -fno-strict-aliasing -I. -Ircce/include \
                  -falign-functions=4 -falign-jumps=1 -falign-loops=1 -fno-shrink-wrap-separate \
                  -DCREEKBED_VERSION='"$(VERSION)"'

# Patterns for the objects of some directories under rcce/, in both builds.
rcce_object_patterns = $(foreach build,runtime debug,$(patsubst %,$(BUILD)/obj/$(build)/rcce/%/%.o,$1))

# The P54C gains nothing from a stack aligned to 16 bytes, and short messages pay for the padding.
$(call rcce_object_patterns,core transport coll rma api chip mpi): \
    RUNTIME_CFLAGS += -mpreferred-stack-boundary=2

# Space at each public function for the patch that abi/trace.h describes.
$(call rcce_object_patterns,api chip bench kernel): \
    RUNTIME_CFLAGS += -fpatchable-function-entry=7,5

# Public functions become weak, so that a program can replace one and still use its neighbours.
# gcc's list of patch sites is not needed, and would keep the linker from dropping any of them.
define compile_runtime_source
$(call announce,CC)
$(Q)$(RCCECC) -no-rcce $(RUNTIME_CFLAGS) $(call flags_of,$<) -MD -MP -c -o $@ $<
$(Q)objcopy -R __patchable_function_entries \
    $$(nm -g $@ | awk '$$2 == "T" && $$3 !~ /^creek_/ { print "-W", $$3 }') $@
endef

$(BUILD)/obj/runtime/%.o: % Makefile mk/runtime.mk $(RUNTIME_MODULES) | $(COMPILER)
	$(compile_runtime_source)

$(BUILD)/obj/debug/%.o: RUNTIME_CFLAGS += -DCREEK_DEBUG=1
$(BUILD)/obj/debug/%.o: % Makefile mk/runtime.mk $(RUNTIME_MODULES) | $(COMPILER)
	$(compile_runtime_source)

RCCE_OBJECTS := $(filter-out $(BUILD)/obj/runtime/rcce/include/%,$(call objects_under,rcce))
$(BASE_ARCHIVE): $(call objects_under,$(BASE_DIRECTORIES)) \
                 $(call directories_under,$(BASE_DIRECTORIES))
$(RCCE_ARCHIVE): $(RCCE_OBJECTS) $(call directories_under,rcce)
$(DEBUG_ARCHIVE): $(RCCE_OBJECTS:$(BUILD)/obj/runtime/%=$(BUILD)/obj/debug/%) \
                  $(call directories_under,rcce)
$(BASE_ARCHIVE) $(RCCE_ARCHIVE) $(DEBUG_ARCHIVE):
	$(call announce,AR)
	$(Q)rm -f $@ && ar qc $@ $(filter %.o,$^)

$(LINKER_SCRIPT): linker/image.lds.S
	$(call announce,CPP)
	@mkdir -p $(BUILD)/obj
	$(Q)gcc -E -P -undef -x assembler-with-cpp -I. -MMD -MP -MT $@ -MF $(BUILD)/obj/image.d -o $@ $<

$(RCCE_HEADERS): $(SYSROOT)/include/rcce/%: rcce/include/%
	$(Q)install -D -m 644 $< $@

$(GLUE_HEADERS): $(SYSROOT)/include/glue/%: libc_glue/include/%
	$(Q)install -D -m 644 $< $@
