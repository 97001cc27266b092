FLAGS_tests/gory := -DGORY
