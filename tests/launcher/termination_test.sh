#!/bin/bash
# Runs that are ended from outside say why, and leave no process or file behind.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"
CONSOLE_OUTPUT=$GUESTS/console_output

test_signals() {
    mkdir tmp
    local machine signal
    for machine in qemu model; do
        for signal in INT TERM KILL; do
            TMPDIR=$PWD/tmp start_until spins -nue 2 -machine "$machine" "$CONSOLE_OUTPUT" spin
            [[ -n $child ]]
            kill -s "$signal" "$launcher"
            expect_launcher_status $((128 + $(kill -l "$signal")))
            wait_until has_ended "$child"
        done
    done
    expect_equal "$(find . -type f | sort | xargs)" './stderr ./stdout'
}

test_timeout() {
    expect_status 124 rccerun -nue 2 -timeout 0.5 "$CONSOLE_OUTPUT" spin
    expect_stderr '^rccerun: timed out after 0.5 s, with UEs 0-1 still running$'
    expect_status 124 rccerun -nue 1 -timeout 0.5 -machine model "$CONSOLE_OUTPUT" spin
    expect_stderr '^rccerun: timed out'
}

test_timeout_groups_equal_backtraces() {
    local machine
    for machine in qemu model; do
        # The timeout is SIGALRM, and sending that needs no guess of the time to boot.
        start_until computing -nue 4 -machine "$machine" "$GUESTS/deadlock" wait_for_computing_core
        sleep 0.5
        kill -s ALRM "$launcher"
        expect_launcher_status 124
        expect_backtraces
    done
}

test_trace_survives_a_signal_to_the_process_group() {
    local signal
    for signal in TERM HUP; do
        rm -f stdout trace.json
        setsid rccerun -timeout 100 -nue 2 -machine model -trace trace.json "$CONSOLE_OUTPUT" spin \
            >stdout 2>stderr &
        launcher=$!
        wait_until grep -qs spins stdout
        kill -s "$signal" -- "-$launcher"
        expect_launcher_status $((128 + $(kill -l "$signal")))
        expect_match trace.json RCCE_barrier
        expect_stderr '^rccerun: stopped UEs 0-1, which had not exited$'
    done
}

test_timeout_with_a_reader_that_never_reads() {
    local status=0 pipe
    mkfifo unread
    exec {pipe}<>unread
    rccerun -nue 2 -timeout 2 "$CONSOLE_OUTPUT" endless 100 1>&"$pipe" 2>stderr || status=$?
    expect_equal "$status" 124
}

test_machine_dies() {
    local machine
    for machine in qemu model; do
        start_until spins -nue 2 -machine "$machine" "$CONSOLE_OUTPUT" spin
        kill -s KILL "$child"
        expect_launcher_status 125
        expect_stderr '^rccerun: (qemu-system-i386|sccmodel) died \(Killed\)$'
    done
}

test_machine_is_missing() {
    mkdir bin
    cp "$GUESTS/bin/rccerun" bin
    expect_status 125 env PATH="$PWD/bin" rccerun -nue 1 "$CONSOLE_OUTPUT"
    expect_stderr '^rccerun: cannot start qemu-system-i386: it is not installed$'
    expect_status 125 bin/rccerun -nue 1 -machine model "$CONSOLE_OUTPUT"
    expect_stderr '^rccerun: the chip model .* is missing'
    expect_status 125 env PATH="$PWD/bin" rccerun -nue 1 -machine scc "$CONSOLE_OUTPUT"
    expect_stderr 'needs sccKit .* lacks sccReset, sccMerge, sccBoot, sccDump, sccWrite$'
}

test_closed_pipe() {
    local status=0
    rccerun -nue 2 -timeout 60 "$CONSOLE_OUTPUT" endless 100 2>stderr | head -n 1 >stdout || status=$?
    expect_equal "$status" 141
    expect_stderr 'Broken pipe$'
}

test_unwritable_output() {
    local status=0
    rccerun -nue 2 "$CONSOLE_OUTPUT" unfinished >/dev/full 2>stderr || status=$?
    expect_equal "$status" 125
    expect_stderr "^rccerun: cannot write the program's output: No space left on device$"
    rccerun -nue 2 "$CONSOLE_OUTPUT" flood 1 >&- 2>stderr || status=$?
    expect_stderr 'Bad file descriptor$'
}

test_ten_runs_at_once() {
    local run runs=()
    for run in {1..10}; do
        rccerun -nue 4 "$CONSOLE_OUTPUT" flood "$run" >"out.$run" &
        runs+=($!)
    done
    for run in {1..10}; do
        wait "${runs[run - 1]}"
        expect_equal "$(wc -l <"out.$run")" $((4 * run))
    done
}

run_tests
