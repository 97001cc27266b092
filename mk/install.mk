# Installing copies bin/, lib/ and share/ from $(BUILD); the tools find the rest relative to their own path.
PREFIX ?= /usr/local
DEB_PACKAGES += dpkg-dev
INSTALLED_DIRECTORIES := bin lib share
DOC_DIRECTORY := $(BUILD)/share/doc/creekbed

# $(call stage_file,SOURCE,COPY)
define stage_file
STAGED_FILES += $2
$2: $1
	$$(Q)install -D -m 644 $$< $$@
endef
$(foreach page,$(wildcard docs/man/*.[1-8]), \
    $(eval $(call stage_file,$(page),$(BUILD)/share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))))
$(foreach file,$(wildcard README.md CHANGELOG.md LICENSE) \
               $(filter-out docs/man/%,$(call files_under,docs,*)), \
    $(eval $(call stage_file,$(file),$(DOC_DIRECTORY)/$(file))))
# The examples' sources go beside docs/, whose links to them then hold.
$(foreach file,$(filter-out apps/bench_%,$(call files_under,apps,*.[ch])), \
    $(eval $(call stage_file,$(file),$(DOC_DIRECTORY)/$(file))))
$(eval $(call stage_file,tools/rccecc/toolchain.cmake,$(BUILD)/share/creekbed/toolchain.cmake))
$(eval $(call stage_file,mk/copyright,$(DOC_DIRECTORY)/copyright))

$(DOC_DIRECTORY)/COPYING.NEWLIB: $(NEWLIB_HEADERS)
	$(Q)install -D -m 644 $(NEWLIB)/$(@F) $@

all: $(STAGED_FILES) $(DOC_DIRECTORY)/COPYING.NEWLIB

.PHONY: install uninstall deb
# Through the environment, so that any character in the path stays text.
install uninstall: export DESTINATION = $(value DESTDIR)$(value PREFIX)
install: all
	$(Q)mk/copy-tree $(BUILD) "$$DESTINATION" $(INSTALLED_DIRECTORIES)
	@echo "Installed in $$DESTINATION"

uninstall: all
	$(Q)(cd $(BUILD) && find $(INSTALLED_DIRECTORIES) ! -type d -print0) | \
	    (cd "$$DESTINATION" && xargs -0 rm -f && rm -rf lib/creekbed share/creekbed share/doc/creekbed)

deb: all
	$(Q)mk/build-deb $(BUILD) $(VERSION) $(OLDEST_GCC) $(INSTALLED_DIRECTORIES)
