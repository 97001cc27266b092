#!/bin/bash
# Jobs of several programs, and the mpiexec command line.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"
MASTER=$GUESTS/master
WORKER=$GUESTS/worker
ECHO=$GUESTS/echo

test_programs_exchange_messages() {
    local machine
    for machine in qemu model; do
        expect_status 0 rccerun -machine "$machine" -genv ROLE=any -nue 1 "$MASTER" 'a b' \
            : -nue 2 -env ROLE=own "$WORKER" x : -n 1 "$WORKER"
        expect_equal "$(LC_ALL=C sort stdout)" 'UE 1 runs program 1
UE 2 runs program 1
UE 3 runs program 2
master is UE 0 with <a b> and ROLE=any
worker is UE 1 with <x> and ROLE=own
worker is UE 2 with <x> and ROLE=own
worker is UE 3 with <> and ROLE=any'
    done
}

test_each_program_has_its_cores_and_symbols() {
    local machine
    for machine in qemu model; do
        expect_status 139 rccerun -machine "$machine" -cores 47 "$MASTER" : -cores 5 "$WORKER" crash
        expect_stdout '^master is UE 1 '
        expect_stderr '^rccerun: UE 0 \(core 5\): page fault'
        expect_stderr "^    in crash_worker at .*$(get_source_line worker.c crash)$"
    done
}

test_image_without_mpi_joins_a_job() {
    cat >program.c <<'END'
#include <RCCE.h>
#include <mpi.h>
int main(int argc, char **argv)
{
    static char message[5000];
    RCCE_init(&argc, &argv);
#ifdef SENDER
    MPI_Init(&argc, &argv);
    message[4999] = 42;
    RCCE_send(message, sizeof message, 1);
#else
    RCCE_recv(message, sizeof message, 0);
    __builtin_printf("%d\n", message[4999]);
#endif
    return RCCE_finalize();
}
END
    rccecc -DSENDER program.c -o sender
    rccecc program.c -o receiver
    expect_status 0 rccerun -timeout 60 -nue 1 sender : -nue 1 receiver
    expect_stdout '^42$'
}

test_emitted_programs() {
    rccerun -emit out -nue 1 "$MASTER" : -nue 2 "$WORKER"
    expect_equal "$(cd out && echo *)" 'master.0.obj master.flash.sh master.mt worker.1.obj'
    expect_status 0 sccmodel out/master.mt
    expect_stdout 'UE 2 runs program 1'
}

test_colon_after_two_dashes_is_an_argument() {
    expect_status 0 rccerun -nue 1 -- "$ECHO" a : b
    expect_stdout '<00><a><:><b>$'
}

test_bad_jobs() {
    expect_refusal 'program 2 of 2 has no -nue N; to pass ":"' -nue 1 "$ECHO" : "$ECHO"
    expect_refusal 'no program' -nue 1 "$ECHO" : -nue 1
    expect_refusal 'need 49 cores' -nue 48 "$ECHO" : -nue 1 "$ECHO"
    expect_refusal 'core 1 is in the -cores of two' -cores 0-1 "$ECHO" : -cores 1-2 "$ECHO"
    expect_refusal 'program 1 has no -cores' -nue 1 "$ECHO" : -cores 1 "$ECHO"
    rccecc -DGORY "$ROOT/tests/launcher/echo.c" -o gory
    expect_refusal 'cannot share a layout .*: only gory is compiled with -DGORY$' \
        -nue 1 "$ECHO" : -nue 1 gory
    strip -o stripped "$ECHO"
    expect_refusal 'stripped has been stripped' -nue 1 "$ECHO" : -nue 1 stripped
}

test_mpiexec_options() {
    local directory
    directory=$(rccecc -print-sysroot)/bin
    printf 'rck03 slots=1\nrck09 slots=1\n' >hosts
    EXPORTED='a b' expect_status 0 "$directory/mpirun" --allow-run-as-root --oversubscribe -np 2 \
        --hostfile=hosts --mca btl self --bind-to core -x EXPORTED -x UNSET -x SET=1 --tag-output \
        "$ECHO" -x
    expect_equal "$(grep -v UE stdout)" '[03] <2><0.533><03><09><-x>
[03] {EXPORTED=a b}
[03] {SET=1}'

    ln -s "$GUESTS/bin/rccerun" mpiexec
    expect_status 0 ./mpiexec -genv ROLE any -ppn 2 -n 1 -env ROLE 'a=b' "$MASTER" : "$WORKER"
    expect_stdout '^master is UE 0 with <> and ROLE=a=b$'
    expect_stdout '^worker is UE 2 with <> and ROLE=any$'

    mkdir work
    printf inside >work/file
    PATH=$GUESTS:$PATH expect_status 0 ./mpiexec -wdir work -machine model sandbox <<<'read file'
    expect_stdout "^read file: 'inside' ok$"
    expect_status 125 ./mpiexec -env NAME
    expect_stderr '-env must be followed by a value'
    expect_status 125 ./mpiexec --no-such-option "$ECHO"
    expect_stderr 'unknown option --no-such-option'
}

run_tests
