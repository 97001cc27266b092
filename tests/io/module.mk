FLAGS_tests/io := -debug-runtime
