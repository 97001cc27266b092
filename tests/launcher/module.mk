TEST_PACKAGES += gdb openssh-client openssh-server

LAUNCHER_TESTS := $(BUILD)/tests/launcher
# Deferred: tools/rccerun/module.mk is read after this file.
RCCERUN_PARTS = $(filter-out %/main.c,$(RCCERUN_SOURCES))

FLAGS_tests/launcher/deadlock_unit.c = $(GLIB_CFLAGS)
SOURCES_tests/launcher/deadlock_unit.c = $(RCCERUN_PARTS)
LIBS_tests/launcher/deadlock_unit.c = $(RCCERUN_LIBS)

FLAGS_tests/launcher/console_unit.c = $(GLIB_CFLAGS)
SOURCES_tests/launcher/console_unit.c = $(RCCERUN_PARTS)
LIBS_tests/launcher/console_unit.c = $(RCCERUN_LIBS)

FLAGS_tests/launcher/fuzz = $(GLIB_CFLAGS)
SOURCES_tests/launcher/fuzz = $(RCCERUN_PARTS)
LIBS_tests/launcher/fuzz = $(RCCERUN_LIBS)

# rccerun with the sanitizers. It looks for the model beside itself.
$(LAUNCHER_TESTS)/bin/rccerun: $$(call unit_objects,$$(RCCERUN_SOURCES))
	$(call announce,LD)
	$(Q)$(CC) $(SANITIZERS) -o $@ $^ $(RCCERUN_LIBS)
	$(Q)ln -sf ../../../bin/sccmodel $(@D)

test-programs: $(LAUNCHER_TESTS)/bin/rccerun
