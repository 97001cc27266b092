RUN_PACKAGES += pkg-config libglib2.0-dev libelf-dev libdw-dev qemu-system-x86

RCCERUN := $(BUILD)/bin/rccerun
RCCERUN_SOURCES := $(wildcard tools/rccerun/*.c) tools/common/source_map.c tools/common/unwind.c
RCCERUN_LIBS := -lglib-2.0 -ldw -lelf
# Expanded late, once the packages are installed.
GLIB_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags glib-2.0))
FLAGS_tools/rccerun = $(GLIB_CFLAGS)
FLAGS_tools/common/source_map.c = $(GLIB_CFLAGS)

$(eval $(call host_program,$(RCCERUN),$(RCCERUN_SOURCES),$(RCCERUN_LIBS)))
all: $(RCCERUN)

# The names that build systems look for. They are not in bin/, where they would hide the host's.
MPI_LAUNCHERS := $(SYSROOT)/bin/mpiexec $(SYSROOT)/bin/mpirun
$(MPI_LAUNCHERS): | $(RCCERUN)
	$(call announce,LN)
	$(Q)ln -sf ../../../bin/rccerun $@
all: $(MPI_LAUNCHERS)
