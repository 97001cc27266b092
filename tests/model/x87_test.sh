#!/bin/bash
# The model's x87 against the host's. X87_SEED selects other sequences and operands.
. "$ROOT/tests/lib.sh"

test_every_instruction_matches_the_host() {
    gcc -std=gnu23 -O2 -mno-red-zone -I"$ROOT" -o native "$ROOT/tests/model/x87.c"
    ./native "${X87_SEED:-1}" >expected
    rccerun -nue 1 -machine model "$BUILD/tests/model/x87" "${X87_SEED:-1}" >actual
    expect_equal "$(wc -l <expected)" 762
    diff expected actual
}

run_tests
