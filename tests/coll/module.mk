FLAGS_tests/coll := -debug-runtime
