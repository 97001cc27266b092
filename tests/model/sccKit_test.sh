#!/bin/bash
# The mocks keep sccKit's limits and traps, so that a launcher which passes on them avoids those.
[[ -n ${SCCKIT_BOARD-} ]] || exec "$BUILD/tests/model/sccKit/with-board" -- "$0"
. "$ROOT/tests/lib.sh"

# read_line ROUTE ADDRESS: the line there, as eight words.
read_line() {
    sccDump -f dump -d "$1" "$2" 32 >/dev/null
    od -An -v -tx4 -w32 dump | cut -c 2-
}

flash_object() {
    echo '1 a.obj' >a.mt
    printf %b "$1" >a.obj
    sccMerge -m 8 -n 12 -noimage "${@:2}" a.mt
    sccBoot -g obj
}

test_writes_are_8_bytes_at_multiples_of_16() {
    sccWrite -m 0x12 0x30 0x1122334455667788
    expect_status 0 sccDump -m 0x12 0x30 8 4
    expect_stdout '^0000000000000020 \| '
    expect_stdout '^0000000000000030 \| 55667788 11223344  \| '
    expect_status 255 sccWrite -d 0x00 0x8 1
    expect_status 255 sccWrite -d 0x01 0x0 1
    expect_status 255 sccWrite -c 0x00 LOCK0 0x100000000
}

test_numbers_are_decimal_first() {
    expect_status 255 sccDump -d 25 0 32
    expect_status 0 sccDump -d 37 0 32
}

test_dump_limits() {
    sccDump -f large -d 0x00 0 0x200000
    sccDump -f padded -d 0x00 0x10 0x11
    expect_equal "$(stat -c %s large padded | xargs)" '1048576 64'
    expect_status 0 sccDump -d 0x00 0 32 -f skipped
    [[ ! -e skipped ]]
}

test_reading_a_lock_takes_it() {
    expect_status 0 sccDump -c 0x35
    expect_status 0 sccDump -c 0x35 LOCK1
    expect_stdout '= 0x00000001'
    expect_status 0 sccDump -c 0x35 LOCK1
    expect_stdout '= 0x00000000'
}

test_global_reset_restores_registers_but_not_memory() {
    sccWrite -m 0 0 0x77
    sccWrite -c 0 GCBCFG 0x1c0e7ff
    sccDump -c 0 LOCK0
    sccReset -g
    { sccDump -m 0 0 8 8 && sccDump -c 0 LOCK0 && sccDump -c 0 GCBCFG; } >stdout
    expect_stdout ' 0000000000000077 '
    expect_stdout '0x0200 = 0x00000001'
    expect_stdout '0x0080 = 0x00a8e2ff'
}

test_merge_and_load_traps() {
    local old
    flash_object '/origin 00000001\n11111111\n/eof\n'
    expect_equal "$(read_line 0 0x29000000 | cut -c -17)" '00000000 11111111'
    flash_object '/origin 00000001\n22222222\n/eof\n'
    expect_equal "$(read_line 0 0x29000000 | cut -c -17)" '00000000 11111111'

    flash_object '/origin 00000000\n33333333 44444444\n/origin 00000008\n55555555\n/eof\n' -force
    expect_equal "$(read_line 0 0x29000020 | cut -c -17)" '55555555 44444444'

    old=$(read_line 0 0x29000000)
    flash_object '/origin 00000000\r\n66666666\r\n/eof\r\n' -force
    expect_equal "$(read_line 0 0x29000000)" "$old"
    expect_equal "$(read_line 0 0 | cut -c -8)" 66666666

    printf '/origin 20000000\n00000000\n/eof\n' >a.obj
    expect_status 1 sccMerge -m 8 -n 12 -noimage -force a.mt
}

test_boot_rewrites_digits_in_the_whole_path() {
    printf '0 a.obj\n6 a.obj\n' >a.mt
    printf '/origin 00000000\n77777777\n/eof\n' >a.obj
    sccMerge -m 8 -n 12 -noimage -o grid_6_8 a.mt
    expect_status 0 sccBoot -g grid_6_8
    expect_stdout '^WARNING: '
    expect_equal "$(read_line 0x00 0 | cut -c -8)" 77777777
    [[ $(read_line 0x05 0) != 77777777* ]]
}

test_runs_a_program_twice() {
    local _
    for _ in 1 2; do
        expect_status 0 rccerun -nue 3 -machine scc "$BUILD/tests/model/hazards" uncached_alias
        expect_equal "$(grep -c 'as on the chip' stdout)" 3
    done
    expect_status 0 sccReset -s
    expect_stdout ': 0 1 2 3 .* 47$'
}

run_tests
