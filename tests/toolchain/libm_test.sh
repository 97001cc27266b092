#!/bin/bash
. "$ROOT/tests/lib.sh"

test_results_agree_with_the_hosts_library() {
    local source=$ROOT/tests/toolchain/programs/libm.c machine random_count=200
    gcc -std=gnu23 -fno-builtin -I"$ROOT" "$source" -o write_expected -lm
    ./write_expected $random_count >expected
    rccecc -std=gnu23 -fno-builtin -I"$ROOT" "$source" -o compare
    for machine in qemu model; do
        expect_status 0 rccerun -nue 1 -machine $machine compare $random_count <expected
    done
}

run_tests
