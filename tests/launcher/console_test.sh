#!/bin/bash
# Output and input arrive whole, apart, in order and promptly.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"
CONSOLE_OUTPUT=$GUESTS/console_output

# expect_flood CORES LINES
expect_flood() {
    expect_equal "$(awk 'NF == 11 && $2 == seen[$1]++ { good++ } END { print good, NR }' stdout)" \
        "$(($1 * $2)) $(($1 * $2))"
}

test_nothing_is_lost_to_a_slow_reader() {
    rccerun -nue 48 "$CONSOLE_OUTPUT" flood 1000 | (sleep 1 && cat) >stdout
    expect_flood 48 1000
}

test_rings_wrap_on_the_model() {
    expect_status 0 rccerun -nue 2 -machine model -check "$CONSOLE_OUTPUT" flood 700
    expect_flood 2 700
}

test_lines_stay_whole_and_streams_apart() {
    expect_status 0 rccerun -nue 4 "$CONSOLE_OUTPUT" pieces 5
    expect_equal "$(LC_ALL=C sort stdout | xargs)" 'OOOOO OOOOO ooooo ooooo'
    expect_equal "$(LC_ALL=C sort stderr | xargs)" 'EEEEE EEEEE eeeee eeeee'
}

test_long_lines() {
    expect_status 0 rccerun -nue 3 "$CONSOLE_OUTPUT" long_line 100000
    expect_equal "$(tr -s a-c <stdout | sort | xargs) $(wc -c <stdout)" 'a b c 300003'
}

test_unfinished_last_lines() {
    expect_status 0 rccerun -nue 2 -tag "$CONSOLE_OUTPUT" unfinished
    expect_equal "$(sort stdout)" $'[00] unfinished line of 0\n[01] unfinished line of 1'
}

test_bytes_pass_unchanged() {
    expect_status 0 rccerun -nue 1 "$CONSOLE_OUTPUT" every_byte
    expect_equal "$(od -An -v -tu1 stdout | xargs)" "$(seq 0 255 | xargs)"
}

test_order_follows_barriers() {
    expect_status 0 rccerun -nue 48 "$CONSOLE_OUTPUT" countdown
    expect_equal "$(cat stdout)" "$(seq 47 -1 0)"
    expect_status 0 rccerun -nue 4 -machine model "$CONSOLE_OUTPUT" countdown
    expect_equal "$(cat stdout)" "$(seq 3 -1 0)"
}

test_partial_lines_follow_barriers_with_no_byte_added() {
    local machine
    printf 'A\n\0aB\n\0bC\n\0c%.0s' 1 2 3 >expected
    for machine in qemu model; do
        expect_status 0 rccerun -nue 3 -machine "$machine" "$CONSOLE_OUTPUT" in_turn 3
        cmp expected stdout
    done
}

test_wait_does_not_split_a_buffered_line() {
    expect_status 0 rccerun -nue 3 "$CONSOLE_OUTPUT" wait_within_line
    expect_equal "$(sort stdout)" "$(printf '%d before, %d after\n' 0 0 1 1 2 2)"
}

test_input_reaches_ue_0_only() {
    seq 20000 >input
    expect_status 0 rccerun -nue 3 "$CONSOLE_OUTPUT" copy_input <input
    cmp input stdout
    expect_status 0 rccerun -nue 1 "$CONSOLE_OUTPUT" copy_input <&-
}

test_prompt_shows_and_waiting_for_input_is_no_deadlock() {
    rm -f stderr
    expect_status 0 rccerun -nue 3 "$CONSOLE_OUTPUT" copy_input \
        < <(wait_until grep -qs 'input? ' stderr && sleep 1.5 && echo answer)
    expect_stdout '^answer$'
}

run_tests
