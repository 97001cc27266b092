RUN_PACKAGES += binutils libc6-dev libelf-dev libzydis-dev

RCCECC_DATA := $(SYSROOT)/target.flags $(SYSROOT)/rccecc.specs
RCCECC_FILES := $(RCCECC) $(RCCECC_DATA)
AUDIT := $(SYSROOT)/lib/rcceaudit

$(RCCECC): tools/rccecc/rccecc Makefile
	$(call announce,GEN)
	$(Q)sed 's/@VERSION@/$(VERSION)/; s/@OLDEST_GCC@/$(OLDEST_GCC)/' $< >$@ && chmod +x $@

$(RCCECC_DATA): $(SYSROOT)/%: tools/rccecc/%
	$(Q)install -D -m 644 $< $@

# The names of MPI's wrappers stay out of $(BUILD)/bin, where they would shadow the host's MPI.
MPI_WRAPPERS := $(addprefix $(SYSROOT)/bin/,mpicc mpicxx mpic++)
$(MPI_WRAPPERS): | $(RCCECC)
	$(Q)mkdir -p $(@D) && ln -s ../../../bin/rccecc $@
all: $(MPI_WRAPPERS)

$(eval $(call host_program,$(AUDIT),$(wildcard tools/rccecc/*.c) tools/common/p54c.c,-lelf -lZydis))
