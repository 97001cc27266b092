# C++ is part of `make`, but not of `make run`.
BUILD_PACKAGES += gcc-12-source

GCC_SOURCE := /usr/src/gcc-12/gcc-12.2.0-dfsg.tar.xz
LIBSTDCXX_RECIPE := libc_glue/cxx/build libc_glue/include/sys/single_threaded.h \
                    $(sort $(wildcard libc_glue/cxx/patches/*))
LIBSTDCXX := $(NEWLIB)-c++$(call checksum,$(LIBSTDCXX_RECIPE))

$(LIBSTDCXX)/libstdc++.a: $(NEWLIB)/libc.a
	@echo "Building libstdc++, once (a few minutes)"
	$(Q)libc_glue/cxx/build $(GCC_SOURCE) $(NEWLIB)/include $(LIBSTDCXX)

$(SYSROOT)/lib/libstdc++.a: $(LIBSTDCXX)/libstdc++.a $(LIBSTDCXX_RECIPE)
	$(Q)rm -rf $(SYSROOT)/include/c++ && mkdir -p $(SYSROOT)/include/c++
	$(Q)cp -r $(LIBSTDCXX)/include/. $(SYSROOT)/include/c++
	$(Q)install -D -m 644 $(LIBSTDCXX)/COPYING.RUNTIME $(DOC_DIRECTORY)/COPYING.RUNTIME
	$(Q)install -D -m 644 $< $@

$(BUILD)/bin/rccec++: | $(RCCECC)
	$(Q)ln -s rccecc $@

all: $(SYSROOT)/lib/libstdc++.a $(BUILD)/bin/rccec++
