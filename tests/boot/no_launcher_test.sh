#!/bin/bash
# Images from `rccerun -emit` run without a launcher.
. "$ROOT/tests/lib.sh"

test_console_reaches_the_serial_port() {
    rccerun -nue 2 -emit out "$BUILD/apps/selftest"
    expect_status 0 sccmodel out/selftest.mt
    expect_stdout '[0-9]+ held, 0 failed'
}

test_crash_reaches_the_serial_port() {
    rccerun -nue 1 -emit out "$BUILD/tests/boot/crash" divide_by_zero
    expect_status 0 sccmodel out/crash.mt
    expect_stdout 'division by zero'
}

test_staged_files_work() {
    cp "$ROOT/tests/libc/input.txt" .
    cat >read.c <<'END'
#include <errno.h>
#include <stdio.h>
int main(void)
{
    char line[20];
    printf("%s", fgets(line, sizeof line, fopen("./input.txt", "r")));
    printf("refused %d\n", !fopen("read.c", "r") && errno == ENOSYS);
}
END
    rccecc read.c -o read
    rccerun -nue 1 -stage input.txt -emit out read
    expect_status 0 sccmodel out/read.mt
    expect_stdout 'size 12'
    expect_stdout 'refused 1'
}

run_tests
