#!/bin/bash
# Checks each specification with Spin, once for every line of its opening comment that reads
# "holds: MACRO..." or "fails: MACRO...". The macros of a failing line each put a flaw in.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

verify() {
    local name=$1 expected_result=$2
    shift 2
    expect_status 0 spin "${@/#/-D}" -a "$name"
    if [[ $expected_result == holds ]]; then
        gcc -w -Og -DSAFETY -DCOLLAPSE -DMEMLIM=2000 -o pan pan.c
        ./pan -n -m1000000 -w23 >stdout
        expect_stdout 'errors: 0$'
        expect_no_match stdout 'Search not completed|depth too small'
    else
        # These searches are mostly shorter than gcc's compilation. Hash compaction could miss an
        # error, which would fail this test, but never reports a false one.
        tcc -w -DSAFETY -DHC4 -DMEMLIM=2000 -o pan pan.c
        ./pan -n -m1000000 -w21 >stdout
        expect_stdout '^pan:1: (assertion violated|invalid end state)'
        expect_no_match stdout 'invalid array index'
    fi
    echo "$name $expected_result $* ($(awk '/states, stored/ { print $1 }' stdout) states)"
}

set -e
cp "$ROOT"/tests/*/*.pml .
grep -HE '^ \* (holds|fails):' -- *.pml | sed -E 's/: \* (.....):/ \1/' >claims
expect_match claims holds
while read -ra claim; do
    verify "${claim[@]}"
done <claims
