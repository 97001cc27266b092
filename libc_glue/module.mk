RUN_PACKAGES += newlib-source patch xz-utils
FLAGS_libc_glue := -D_COMPILING_NEWLIB
FLAGS_libc_glue/host := $(FLAGS_libc_glue)

# A build of newlib is named after a checksum of its recipe, so checkouts can share one NEWLIB_CACHE.
checksum = $(firstword $(shell cat $1 | cksum))
NEWLIB_CACHE ?= $(BUILD)/newlib
NEWLIB_SOURCE := /usr/src/newlib/newlib-3.3.0.tar.xz
NEWLIB_RECIPE := libc_glue/newlib/build mk/source-build.sh tools/rccecc/target.flags \
                 $(sort $(wildcard libc_glue/newlib/patches/*))
NEWLIB := $(NEWLIB_CACHE)/gcc-$(GCC_VERSION)-$(call checksum,$(NEWLIB_RECIPE))
NEWLIB_HEADERS := $(SYSROOT)/include/newlib/newlib.h
NEWLIB_ARCHIVES := $(SYSROOT)/lib/libc.a $(SYSROOT)/lib/libm.a

$(NEWLIB)/libc.a:
	@echo "Building newlib, once (about a minute)"
	$(Q)libc_glue/newlib/build $(NEWLIB_SOURCE) $(NEWLIB)

$(NEWLIB_HEADERS): $(NEWLIB)/libc.a $(NEWLIB_RECIPE)
	$(Q)rm -rf $(@D) && mkdir -p $(@D) && cp -r $(NEWLIB)/include/. $(@D)

$(NEWLIB_ARCHIVES): $(SYSROOT)/lib/libcreekbase.a $(NEWLIB_HEADERS) libc_glue/newlib/subtract
	$(call announce,AR)
	$(Q)libc_glue/newlib/subtract $(NEWLIB)/$(@F) $< $@

# gcc would turn these loops into calls to memcpy and memset, or spend registers on their counters.
FLAGS_arch/memory.c := -fno-builtin -fno-tree-loop-distribute-patterns -fno-ivopts -fno-tree-scev-cprop
# Or it would turn the body of a function such as truncl into a call to that function.
FLAGS_libc_glue/math := -fno-builtin
FLAGS_libc_glue/host/recorder.c := -mpreferred-stack-boundary=2 # as in mk/runtime.mk
