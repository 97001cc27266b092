#!/bin/bash
# -machine scc, against the mocks for sccKit. All tests share one modelled board, which nothing
# clears between them and which runs under -check.
[[ -n ${SCCKIT_BOARD-} ]] || exec "$BUILD/tests/model/sccKit/with-board" -check -- "$0"
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"

test_output_input_files_and_status() {
    mkdir tmp
    printf '47\n0\n8\n' >hosts
    TMPDIR=$PWD/tmp expect_status 0 rccerun -nue 3 -f hosts -machine scc -tag "$GUESTS/echo" 'a b'
    expect_stdout '^\[00\] <3><0.533><47><00><08><a b>$'
    expect_stdout '^\[47\] UE 2$'
    expect_equal "$(ls -A tmp)" ''
    expect_all_in_reset

    expect_status 0 rccerun -nue 2 -machine scc "$GUESTS/console_output" flood 500
    expect_equal "$(sort -u stdout | wc -l)" 1000

    printf staged >input
    printf "read input: 'staged' ok\ncreate made: ok\nread made: 'new' ok\n" >script
    expect_status 0 rccerun -nue 1 -machine scc -stage input "$GUESTS/sandbox" <script
    diff script stdout
}

test_crash_and_deadlock() {
    printf '9\n40\n' >hosts
    expect_status 139 rccerun -nue 2 -f hosts -machine scc -board 16 "$GUESTS/failing" last_stores
    expect_stderr "from all_store at .*$(get_source_line failing.c outer)$"
    expect_status 123 rccerun -nue 2 -machine scc "$GUESTS/deadlock" both_send
    expect_stderr 'deadlock: UE 1 in RCCE_send to UE 0$'
    expect_all_in_reset
}

test_second_run_after_one_killed_mid_message() {
    local signal
    for signal in KILL INT; do
        start_until 'under way' -nue 4 -machine scc "$GUESTS/deadlock" exchange_forever 1
        kill -s "$signal" "$launcher"
        expect_launcher_status $((128 + $(kill -l "$signal")))
        [[ $signal == KILL ]] || expect_all_in_reset
        expect_status 0 rccerun -nue 4 -machine scc -timeout 100 "$GUESTS/deadlock" exchange_briefly 9
        expect_equal "$(sort stdout | xargs)" "$(printf 'UE %d is done\n' 0 1 2 3 | xargs)"
    done
}

test_timeout_prints_backtraces() {
    start_until computing -nue 4 -machine scc "$GUESTS/deadlock" wait_for_computing_core
    sleep 1
    kill -s ALRM "$launcher"
    expect_launcher_status 124
    expect_backtraces
    expect_all_in_reset
}

# with-board's -check fails this script if a core is released at a clock too high for its voltage.
test_run_after_a_lowered_voltage() {
    start_until 'slowed' -nue 1 -machine scc "$GUESTS/power" lower
    kill -s KILL "$launcher"
    expect_launcher_status 137
    expect_status 0 rccerun -cores 0,12 -machine scc -preset 800/800/800 "$GUESTS/power"
    expect_equal "$(xargs <stdout)" 'divider 2 divider 2'
}

test_several_programs_named_like_a_controller_file() {
    cp "$GUESTS/master" grid_6_8
    mkdir tmp_1_2
    TMPDIR=$PWD/tmp_1_2 expect_status 0 rccerun -machine scc -cores 0,47 -nue 1 grid_6_8 : -nue 1 "$GUESTS/worker"
    expect_stdout '^UE 1 runs program 1'
}

test_busy_device() {
    local device
    exec {device}<"${SCCKIT_BOARD%/*}"
    flock "$device"
    expect_refusal "sccReset cannot open the board's device: close sccGui" -nue 1 -machine scc "$GUESTS/echo"
    (sleep 1 && flock -u "$device") &
    expect_status 0 rccerun -nue 1 -machine scc "$GUESTS/echo"
}

test_emitted_script() {
    rccerun -nue 1 -emit 'some directory' "$GUESTS/console_output" spin
    'some directory/console_output.flash.sh'
    sccReset -s >resets
    expect_match resets ": $(seq -s ' ' 1 47)$"
    sccReset -p
}

test_commands_that_fail() {
    mkdir bin tmp
    export PATH=$PWD/bin:$PATH TMPDIR=$PWD/tmp
    printf '#!/bin/sh\necho "ERROR: Unable to load"\n' >bin/sccBoot
    chmod +x bin/sccBoot
    expect_refusal 'sccBoot failed: ERROR: Unable to load$' -nue 1 -machine scc "$GUESTS/echo"
    printf '#!/bin/sh\necho "WARNING: File x could not be loaded"\n' >bin/sccBoot
    expect_refusal 'sccBoot failed: WARNING: File x' -nue 1 -machine scc "$GUESTS/echo"
    printf '#!/bin/sh\nexec sleep 100\n' >bin/sccBoot
    expect_status 124 rccerun -nue 1 -machine scc -timeout 1 "$GUESTS/echo"

    mv bin/sccBoot bin/sccDump
    printf '#!/bin/sh\n' >bin/sccDump
    expect_refusal 'sccDump wrote 0 of' -nue 1 -machine scc "$GUESTS/echo"
    expect_all_in_reset
    expect_equal "$(ls -A tmp)" ''
}

run_tests
