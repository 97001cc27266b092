# Programs that run on the host. A module.mk declares one with
#   $(eval $(call host_program,TARGET,SOURCES,LIBRARIES))
define host_program
HOST_SOURCES += $2
$1: $(patsubst %.c,$(BUILD)/obj/host/%.o,$2)
	$$(call announce,LD)
	$$(Q)$$(CC) $$(HOST_CFLAGS) -o $$@ $$(filter %.o,$$^) $3
endef

$(BUILD)/obj/host/%.o: %.c Makefile $$(call module_of,$$*)
	$(call announce,CC)
	$(Q)$(CC) $(HOST_CFLAGS) $(call flags_of,$<) -MMD -MP -c -o $@ $<
