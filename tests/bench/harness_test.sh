#!/bin/bash
# The harness on benchmarks whose times are known: its figures, formats and errors.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

run_harness() {
    local cores=$1
    shift
    rccerun -machine model -nue "$cores" "$BUILD/tests/bench/fixed_timings" "$@"
}

# A spin overshoots by a few dozen cycles.
expect_cycles() {
    local name=$1 statistic=$2 minimum=$3
    jq -e --arg name "$name" --arg statistic "$statistic" --argjson minimum "$minimum" \
        '.results[] | select(.benchmark == $name).cycles[$statistic] | . >= $minimum and . < $minimum + 100' \
        stdout >/dev/null || fail "the $statistic of $name is not $minimum"
}

test_times_only_the_run() {
    expect_status 0 run_harness 1 -format json nothing spin batch divide reported
    expect_cycles reported max 7000
    expect_equal "$(jq '.results[0].cycles.max' stdout)" 0
    expect_cycles spin/plain median 1000
    expect_cycles spin/prepared median 1000
    expect_cycles batch mean 5000
    expect_cycles divide min 39
}

test_statistics() {
    expect_status 0 run_harness 1 -format json ramp
    expect_cycles ramp min 1000
    expect_cycles ramp median 100000
    expect_cycles ramp mean 100500
    expect_cycles ramp p99 198000
    expect_cycles ramp max 200000
    expect_equal "$(jq '.results[0] | .ns.max / .cycles.max * 1000 | round' stdout)" 1875
}

test_whose_time_counts() {
    expect_status 0 run_harness 3 -format json -samples 2 rank
    expect_cycles rank/first max 10000
    expect_cycles rank/every min 10000
    expect_cycles rank/every median 20000
    expect_cycles rank/slowest min 30000
    expect_equal "$(jq -c '[.results[].samples]' stdout)" '[2,6,2]'
}

test_raw_samples_keep_their_order() {
    expect_status 0 run_harness 3 -format json -raw -samples 300 rank/every cycles=100 ramp -warmup 0
    jq -e '.results | (.[0].raw.core == [range(900) % 3])
        and (.[1] | .raw.cycles | map(. / 1000 | floor) == [range(1; 301)])
        and all(.[]; (.raw.cycles | max) == .cycles.max and (.raw.ns | min) == .ns.min)' stdout
}

test_reports_each_core() {
    expect_status 0 run_harness 3 -format json -per-core -samples 2 rank/first rank/slowest alone
    expect_equal "$(jq -c '[.results[] | [.core, (.cycles.max / 10000 | floor)]] | unique' stdout)" \
        '[[0,1],[1,2],[2,3]]'
    expect_equal "$(jq '.results | length' stdout)" 9
}

test_idle_and_untimed_cores_do_not_count() {
    expect_status 0 run_harness 5 -format json -samples 2 -cores 1,2-3 rank roles
    expect_cycles rank/first max 20000
    expect_cycles rank/every min 20000
    expect_cycles rank/slowest max 40000
    expect_cycles roles min 40000
    expect_equal "$(jq -c '.results[-1] | [.active_cores, .timed_cores, .samples]' stdout)" '[[2,3],[3],2]'
    expect_status 1 run_harness 3 roles
    expect_stderr 'roles: no core is timed'
}

# Cores 4 and 5 are in another voltage domain than cores 0 to 3, and are not slowed.
test_records_each_cores_clock() {
    expect_status 0 run_harness 6 -format json -raw -samples 1 slowed
    jq -e '.results[0] | .actual_mhz == [200, 200, 200, 200, 533.3, 533.3]
        and ([.raw | .ns[0, 5]] | map(. / 1000 | floor)) == [50, 18]' stdout
}

# Each of the 128 lines takes about 100 cycles from DRAM, and 1 from L1.
test_cold_caches() {
    expect_status 0 run_harness 2 -format json -samples 2 lines
    jq -e '.results[0] | .caches == "warm" and .cycles.max < 1000' stdout
    expect_status 0 run_harness 2 -format json -samples 2 -caches cold lines nothing
    jq -e '.results | all(.caches == "cold") and .[0].cycles.min > 12000 and .[1].cycles.max < 50' stdout
}

test_works_with_cacheable_shared_memory() {
    rccecc -DSHMADD_CACHEABLE "$ROOT/tests/bench/fixed_timings.c" -o cacheable
    expect_status 0 rccerun -machine model -check -timeout 60 -nue 3 cacheable -format json -samples 2 rank/slowest
    expect_cycles rank/slowest min 30000
}

test_parameters() {
    expect_status 0 run_harness 1 -format json grid spin/plain cycles=7,1K grid a=-1 'b=0, 1M'
    expect_equal "$(jq -c '[.results[].parameters | [.[]]]' stdout)" \
        '[[1,2],[1,1024],[2,1024],[3,1024],[7],[1024],[-1,0],[-1,1048576]]'
    expect_status 0 run_harness 2 -list
    expect_equal "$(grep -c '^grid a=1..3 b=2,1K$' stdout)" 1
}

test_names_the_machine() {
    expect_status 0 rccerun -machine model -preset 800/1600/1066 -nue 1 "$BUILD/tests/bench/fixed_timings" nothing
    expect_stdout '^model, 800/1600/1066 MHz, 1 core: modelled time$'
    expect_status 0 rccerun -nue 2 "$BUILD/tests/bench/fixed_timings" nothing
    expect_stdout '^qemu, .* do not time the chip$'
    expect_status 0 rccerun -nue 2 "$BUILD/tests/bench/fixed_timings" nothing -format csv
    expect_stdout '^1,qemu,false,533,800,800,2,"nothing","",20,'
}

test_names_stay_text() {
    local name=$'=SUM(1,"2")\\\t\xC3\xA9'
    expect_status 0 run_harness 1 -format json "$name"
    expect_equal "$(jq -r '.results[0].benchmark' stdout)" "$name"
    expect_equal "$(jq -r '.results[0].parameters | keys[0]' stdout)" '@"%s'
    expect_status 0 run_harness 1 -format csv "$name"
    grep -qF $',"\'=SUM(1,""2"")\\\t\xC3\xA9","\'@""%s=-1",20,' stdout || fail "CSV quoting"
}

test_fields_match_stored_results() {
    local stored=$ROOT/tests/bench/stored
    expect_status 0 run_harness 1 -format csv nothing
    expect_stdout "^$(head -n 1 "$stored/version-1.csv"),"
    expect_status 0 run_harness 1 -format json nothing
    local fields='[paths | select(any(type == "number" and . > 0) or index("parameters") | not)]'
    expect_equal "$(jq -sc "map($fields) | .[0] - .[-1]" "$stored/version-1.json" stdout)" '[["library"]]'
}

test_argument_errors() {
    local arguments words
    for arguments in unknown -fast '-format xml' -format '-samples 0' '-samples 100001' '-warmup x' \
        'nothing a=1' 'grid a=' 'grid a=1,' 'grid a=3..1' 'grid a=1..999999999' 'grid a=4096M' \
        '-caches hot' '-cores 2' '-cores 1-0' -cores 'grid a=1.5' 'grid a=99999999999'; do
        read -ra words <<<"$arguments"
        expect_status 2 run_harness 2 "${words[@]}"
        expect_equal "$(grep -c '^bench: ' stderr)" 1
        [[ ! -s stdout ]] || fail "$arguments printed results"
    done
}

run_tests
