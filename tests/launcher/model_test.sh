#!/bin/bash
# -machine model and -emit.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"
CONSOLE_OUTPUT=$GUESTS/console_output

test_runs_repeat_unless_seeded() {
    local run=(-nue 3 -machine model "$CONSOLE_OUTPUT" print_time 100)
    rccerun "${run[@]}" >first
    rccerun "${run[@]}" | (sleep 0.5 && cat) >second
    rccerun -seed 5 "${run[@]}" >seeded
    expect_match first '^1262304000 [0-9]+\.[0-9]{9}$'
    cmp first second
    expect_status 1 cmp first seeded
}

test_presets_and_boards() {
    printf '5\n47\n' >hosts
    local setting preset board
    for setting in 533/800/800:16 800/800/800:32 800/800/1066:64 800/1600/800:16 800/1600/1066:64; do
        preset=${setting%:*} board=${setting#*:}
        expect_status 0 rccerun -nue 2 -f hosts -machine model -check -preset "$preset" \
            -board "$board" "$GUESTS/echo"
        expect_stdout "^<2><0.${preset%%/*}><05><47>$"
    done
    expect_status 139 rccerun -nue 2 -f hosts -machine model -board 64 "$GUESTS/failing" all_store
    expect_stderr 'from main'
}

test_profile() {
    expect_status 0 rccerun -nue 1 -machine model -profile "$CONSOLE_OUTPUT" flood 100
    expect_stderr 'vfprintf'
}

test_progress_shows_only_on_a_terminal() {
    expect_status 124 script -qec "rccerun -nue 1 -machine model -timeout 3 '$CONSOLE_OUTPUT' spin" /dev/null
    expect_stdout 'ms modelled in'
    expect_stdout $'\r\033\\[Krccerun: timed out'
}

test_emitted_files() {
    printf '47\n0\n8\n' >hosts
    cp "$GUESTS/echo" 'an echo;'
    expect_status 0 rccerun -nue 3 -f hosts -board 64 -emit 'new directory/out' 'an echo;' word
    cd 'new directory/out'
    expect_equal "$(echo *)" 'an_echo_.flash.sh an_echo_.mt an_echo_.obj'
    expect_equal "$(grep -v '^#' an_echo_.mt | xargs)" "0x00 0x00 6 0x00 an_echo_.obj \
0x08 0x05 4 0x02 an_echo_.obj 0x2f 0x25 4 0x0b an_echo_.obj"
    expect_match an_echo_.flash.sh '^sccMerge -m 16 -n 12 .*-force '
    expect_match an_echo_.flash.sh '^sccReset -r 0 8 47$'

    # Every segment starts on a line of 32 bytes and holds whole lines: an even number of rows.
    expect_equal "$(grep -cvE '^(/origin [0-9a-f]{7}[08]|([0-9a-f]{8} ){3}[0-9a-f]{8}|/eof)$' \
        an_echo_.obj)" 0
    awk '/^\// { if (rows % 2) exit 1; next } { rows++ }' an_echo_.obj

    expect_status 0 sccmodel -board 64 an_echo_.mt
    expect_stdout '<3><0.533><47><00><08><word>'
    expect_stdout 'UE 2'
}

test_emit_that_cannot_write_keeps_the_old_files() {
    rccerun -nue 1 -emit out "$GUESTS/echo"
    cp -r out before
    (ulimit -f 16 && expect_refusal 'cannot write out/echo.obj: .*File too large' -nue 2 -emit out "$GUESTS/echo")
    diff -r before out
    expect_refusal 'cannot create the directory out/echo.mt/sub' -nue 1 -emit out/echo.mt/sub "$GUESTS/echo"
}

run_tests
