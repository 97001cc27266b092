# Checks the compiler and installs the Debian packages that the goals need, before any rule runs.
# It is read last, once every other file has added to:
#   RUN_PACKAGES    for `make run`, and so for everything else
#   BUILD_PACKAGES  for the rest of `make`
#   TEST_PACKAGES, LINT_PACKAGES, BENCH_PACKAGES, DEB_PACKAGES  for those goals
GOALS := $(or $(MAKECMDGOALS),all)
NEEDED_PACKAGES := $(sort \
    $(if $(filter-out clean,$(GOALS)),$(RUN_PACKAGES)) \
    $(if $(filter-out clean run,$(GOALS)),$(BUILD_PACKAGES)) \
    $(if $(filter test soak,$(GOALS)),$(TEST_PACKAGES)) \
    $(if $(filter lint format,$(GOALS)),$(LINT_PACKAGES)) \
    $(if $(filter bench bench-%,$(GOALS)),$(BENCH_PACKAGES)) \
    $(if $(filter deb,$(GOALS)),$(DEB_PACKAGES)))

ifneq ($(GOALS),clean)
ifneq ($(shell test 0$(basename $(basename $(GCC_VERSION))) -ge $(OLDEST_GCC) && echo new),new)
$(error the gcc on PATH must be GCC $(OLDEST_GCC) or later; docs/building.md says where to get it)
endif
endif

$(shell mk/install-packages $(NEEDED_PACKAGES) >&2)
ifneq ($(.SHELLSTATUS),0)
$(error the packages named above could not be installed)
endif
