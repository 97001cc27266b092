FLAGS_tests/rma := -debug-runtime
