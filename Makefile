# Each directory's module.mk adds its own rules; docs/building.md lists what it can declare.
# Everything is built under $(BUILD), whose bin/ and lib/ are laid out as they are installed.
VERSION := 0.3.0
BUILD := build
-include local.mk

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:
MAKEFLAGS += --no-builtin-rules --no-print-directory

CC := gcc
OLDEST_GCC := 16
GCC_VERSION := $(shell gcc -dumpfullversion)

SYSROOT := $(BUILD)/lib/creekbed
RCCECC := $(BUILD)/bin/rccecc

WARNINGS := -Wall -Wextra -Werror -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
            -Wundef -Wwrite-strings
HOST_CFLAGS := -std=gnu23 -D_GNU_SOURCE -DCREEKBED_VERSION='"$(VERSION)"' -O2 -g -I. $(WARNINGS)
GUEST_CFLAGS := -std=gnu23 -O2 -g -fno-common $(WARNINGS)

# V=1 shows whole commands.
Q := $(if $(V),,@)
announce = @mkdir -p $(@D) && printf '  %-5s %s\n' $1 $@

# A module.mk gives extra flags to one file or directory with FLAGS_<its path>.
flags_of = $(FLAGS_$(patsubst %/,%,$(dir $1))) $(FLAGS_$1)
module_of = $(wildcard $(dir $1)module.mk)

include mk/host.mk
include $(filter-out $(BUILD)/%,$(sort $(wildcard */module.mk)) $(sort $(wildcard */*/module.mk)))
include mk/runtime.mk mk/programs.mk mk/lint.mk mk/install.mk
include mk/packages.mk
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

.PHONY: all run clean
all: $(TOOLCHAIN) $(DEBUG_ARCHIVE) $(APPS)

run: $(BUILD)/bin/rccerun $(BUILD)/apps/ring_shift
	$(BUILD)/bin/rccerun -nue 48 $(BUILD)/apps/ring_shift

clean:
	rm -rf $(BUILD)
