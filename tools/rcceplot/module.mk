RCCEPLOT := $(BUILD)/bin/rcceplot
RCCEPLOT_LIBRARY := $(patsubst tools/%,$(SYSROOT)/%,$(wildcard tools/rcceplot/*.jq) tools/rcceplot/read-results)
TEST_PACKAGES += jq gnuplot-nox miller

$(RCCEPLOT): tools/rcceplot/rcceplot $(RCCEPLOT_LIBRARY)
	$(Q)install -D -m 755 $< $@

$(RCCEPLOT_LIBRARY): $(SYSROOT)/%: tools/%
	$(Q)install -D -m $(if $(suffix $<),644,755) $< $@

all: $(RCCEPLOT)
