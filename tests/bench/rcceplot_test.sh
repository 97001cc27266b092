#!/bin/bash
# rcceplot. A picture's numbers are checked in the gnuplot script that `-o NAME.gp` writes.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

stored=$ROOT/tests/bench/stored

# run_harness CORES ARGUMENT...
run_harness() {
    rccerun -machine model -nue "$1" "$BUILD/tests/bench/fixed_timings" -warmup 0 "${@:2}"
}

# write_results FILTER: writes results.json, whose result has the raw times 10 10 10 20, then FILTER.
write_results() {
    head -n 1 "$stored/version-1.json" |
        jq ".results |= [.[0] | .raw = {cycles: [10, 20, 10, 10], ns: [1, 2, 1, 1]}] | $1" >results.json
}

# Prints the data of `rcceplot ARGUMENT...`: points joined by "," and series by "e".
print_data() {
    rcceplot "$@" -o plot.gp
    grep -E '^(-?[0-9]|e$)' plot.gp | paste -sd,
}

test_histogram_counts_the_samples() {
    write_results .
    expect_equal "$(print_data histogram results.json)" '10 11 75,20 21 25,e'
    expect_equal "$(print_data histogram results.json -bins 3)" '10 15 75,20 25 25,e'
}

test_tail_has_each_percentile() {
    write_results .
    expect_equal "$(print_data tail results.json -unit ns)" '1 1,4 2,e'
}

test_curves_follow_the_parameter() {
    expect_equal "$(print_data curve "$stored/version-1.json" -select benchmark=pingpong)" \
        '8 404.4,1024 6078.4,e,8 1532.4,1024 10438.3,e'
    expect_match plot.gp "title 'creekbed', .* title 'other'$"
    expect_equal "$(print_data curve "$stored/version-1.json" -x bytes -select bytes=9..1K \
        -select library=other -statistic min,max)" '1024 10426.3,e,1024 10438.4,e'
}

test_files_of_one_point_join_into_a_curve() {
    write_results '.cores = [0, 1, 2]'
    mv results.json three.json
    write_results '.results[0].cycles.median = 7'
    expect_equal "$(print_data curve three.json results.json)" '2 7,3 404.4,e'
}

test_map_converts_a_ue_to_its_tile() {
    write_results '.cores = [0, 47]'
    print_data map results.json -x partner >data
    expect_match data ',e,5 3.23 47 404.4,e$'
}

test_csv_and_json_give_the_same_pictures() {
    local format kind
    for format in csv json; do
        run_harness 3 rank/every cycles=100 -samples 4 -per-core -raw -format $format >"results.$format"
    done
    sed 's/,/;/g; s/\./,/g; s/true/TRUE/; s/$/\r/; 1s/^/\xEF\xBB\xBF/' results.csv >spreadsheet.csv
    for kind in histogram tail curve map; do
        expect_equal "$(print_data $kind spreadsheet.csv)" "$(print_data $kind results.csv)"
        expect_equal "$(print_data $kind results.csv | tr -dc e)" "$(print_data $kind results.json | tr -dc e)"
        expect_status 0 rcceplot $kind results.csv results.json -panels run
        expect_match $kind.png PNG
        [[ ! -s stderr ]] || fail "gnuplot warned"
    done
}

test_version_1_results_open() {
    expect_equal "$(print_data tail "$stored/version-1.csv")" '1 0,2 0,20 0,e'
    expect_status 0 rcceplot tail "$stored"/version-1.{csv,json} -o tail.svg
    expect_match tail.svg 'barrier/RCCE_barrier'
    expect_status 1 rcceplot histogram "$stored/version-1.json"
    expect_stderr '^rcceplot: .*version-1.json: pingpong/RCCE_send has no raw samples'
}

# shellcheck disable=SC2016 # the backquotes are the test
test_names_stay_text() {
    write_results '.results[0].benchmark = "a_b\u0027 \"`touch made`\n@x \\"'
    expect_status 0 rcceplot histogram results.json -title '<$(touch made)> & `touch made`' -o 'a `b`.svg'
    grep -qF $'a_b\' "`touch made` @x \\' 'a `b`.svg' || fail "the benchmark's name was changed"
    grep -qF '&lt;$(touch made)> &amp; `touch made`' 'a `b`.svg' || fail "the title was changed"
    [[ ! -e made ]] || fail "a name was run as a command"
}

test_errors_name_the_cause_and_keep_the_picture() {
    local arguments message words
    write_results .
    echo earlier >tail.png
    while IFS='|' read -r arguments message; do
        read -ra words <<<"$arguments"
        expect_status 1 rcceplot "${words[@]}"
        expect_stderr "^rcceplot: $message"
    done <<'END'
results.json|the first argument needs histogram
tail|no result file
tail tail.png|tail.png: no benchmark results
tail results.json -o x.pdf|-o needs a name that ends in
tail results.json -o missing/x.png|cannot write missing/x.png: No such file
tail results.json -select size=1|-select: no result has the key size; the keys are .*bytes
tail results.json -select bytes=9|-select bytes=9 matches no result; bytes is one of 8$
tail results.json -label a -label b|-label must be given once for each
tail results.json -unit MB/s|-unit MB/s is only for
curve results.json|name a parameter with -x
curve results.json -x benchmark|-x: benchmark is not a number
map results.json -x bytes|-x: bytes=8 is not a UE
END
    expect_equal "$(<tail.png)" earlier
}

run_tests
