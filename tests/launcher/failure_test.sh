#!/bin/bash
# Crashes and exits are reported, on both machines.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"
FAILING=$GUESTS/failing

expect_frame() {
    expect_stderr "^    (in|from) $1 at .*$(get_source_line failing.c "$2")(,|$)"
}

test_backtrace_with_inlined_frames() {
    local machine
    printf '9\n40\n' >hosts
    for machine in qemu model; do
        expect_status 139 rccerun -nue 2 -f hosts -machine "$machine" "$FAILING" last_stores
        expect_stderr '^rccerun: UE 1 \(core 40\): .'
        expect_frame store_inlined store
        expect_frame store_through_null inlined
        expect_frame all_store outer
        expect_stderr '^    from main at .*failing.c:[0-9]+$'
        expect_equal "$(cat stdout)" 'half a linehalf a line'
    done
}

test_equal_crashes_are_reported_once() {
    expect_status 139 rccerun -nue 48 "$FAILING" all_store
    expect_equal "$(grep -c store_inlined stderr)" 1
    expect_stderr '^rccerun: UEs [-0-9, ]+ failed with the same backtrace$'
}

test_call_through_null() {
    expect_status 139 rccerun -nue 1 "$FAILING" call_null
    expect_stderr 'jump to .* 0x00000000'
    expect_frame call_null call
}

test_stack_overflow() {
    expect_status 139 rccerun -nue 1 "$FAILING" overflow
    expect_stderr 'stack overflow'
    expect_stderr "$(get_source_line failing.c recursion), [0-9]+ times"
    expect_stderr 'from main'
    (($(wc -l <stderr) < 10))
}

test_abort_and_assert() {
    expect_status 134 rccerun -nue 1 "$FAILING" abort
    expect_frame call_abort abort
    expect_status 134 rccerun -nue 1 "$FAILING" assert
    expect_stderr 'number == 7'
    expect_frame fail_assertion assert
}

test_stripped_image() {
    strip -o stripped "$FAILING"
    expect_status 139 rccerun -nue 1 stripped all_store
    expect_stderr '^    in \?\? at 0x001[0-9a-f]{5}$'
}

test_first_status_wins_and_others_may_print() {
    local machine
    for machine in qemu model; do
        expect_status 3 rccerun -nue 3 -machine "$machine" "$FAILING" exit_early 3
        expect_stderr '^UE 0 has a message too$'
        expect_stderr '^rccerun: UE 1 \(core 1\) exited with status 3$'
        expect_stderr '^rccerun: stopped UE 2, which had not exited$'
        expect_no_match stderr deadlock
    done
}

test_failure_after_finalize_stops_no_core() {
    expect_status 3 rccerun -nue 3 "$FAILING" after_finalize 1500
    expect_stdout '^the report$'
    expect_status 3 rccerun -nue 3 -machine model "$FAILING" after_finalize 10
    expect_stdout '^the report$'
    expect_no_match stderr stopped
}

test_abort_with_status_0_stops_the_run() {
    expect_status 0 rccerun -nue 3 -machine model "$FAILING" abort_run 0
    expect_stdout '^aborting$'
    expect_stderr '^rccerun: UE 1 \(core 1\) aborted the run with status 0$'
    expect_stderr '^rccerun: stopped UEs 0, 2, which had not exited$'
}

test_negative_status() {
    expect_status 255 rccerun -nue 2 "$FAILING" exit_early -1
}

test_overwritten_channel() {
    local seed
    for seed in 1 2; do
        expect_status 125 rccerun -nue 2 -timeout 60 "$FAILING" overwrite_channel "$seed"
        expect_stderr 'in the host channel was overwritten$'
    done
}

test_cores_that_stop_without_a_record() {
    expect_status 125 rccerun -nue 1 "$FAILING" triple_fault
    expect_stderr 'triple fault'
    expect_status 122 rccerun -nue 1 -machine model "$FAILING" triple_fault
    expect_stderr .
    expect_status 122 rccerun -nue 1 -machine model "$FAILING" halt
    expect_stderr 'halted before all had exited'
}

run_tests
