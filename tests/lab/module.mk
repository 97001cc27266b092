TEST_PACKAGES += jq gnuplot-nox

FLAGS_tests/lab/records_unit.c = $(GLIB_CFLAGS)
SOURCES_tests/lab/records_unit.c = $(RCCERUN_PARTS)
LIBS_tests/lab/records_unit.c = $(RCCERUN_LIBS)
