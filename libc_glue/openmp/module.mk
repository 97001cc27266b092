# OpenMP is part of `make`, but not of `make run`. GCC_SOURCE is set in libc_glue/cxx/module.mk.
LIBGOMP_RECIPE := libc_glue/openmp/build libc_glue/include/semaphore.h \
                  $(sort $(wildcard libc_glue/openmp/patches/*))
LIBGOMP := $(NEWLIB)-openmp$(call checksum,$(LIBGOMP_RECIPE))

$(LIBGOMP)/libgomp.a: $(NEWLIB)/libc.a
	@echo "Building libgomp, once"
	$(Q)libc_glue/openmp/build $(GCC_SOURCE) $(NEWLIB)/include $(LIBGOMP)

# gcc reads libgomp.spec from the library directory for -fopenmp.
$(SYSROOT)/lib/libgomp.a: $(LIBGOMP)/libgomp.a $(LIBGOMP_RECIPE)
	$(Q)install -D -m 644 $(LIBGOMP)/omp.h $(SYSROOT)/include/openmp/omp.h
	$(Q)install -D -m 644 $< $@
	$(Q)echo '*link_gomp: -lgomp' >$(@D)/libgomp.spec

all: $(SYSROOT)/lib/libgomp.a
