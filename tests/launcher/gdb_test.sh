#!/bin/bash
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"

build_program() {
    cat >program.c <<'END'
#include <RCCE.h>
#include <stdio.h>
int core_value;
void visit(int ue)
{
    core_value += ue;
    printf("core_value is %d\n", core_value);
}
int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    core_value = 100 * (RCCE_ue() + 1);
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (RCCE_ue() == 2)
        visit(2);
    if (argc > 1 && RCCE_ue() == 1)
        *(volatile int *)0 = 1;
    RCCE_barrier(&RCCE_COMM_WORLD);
    return RCCE_finalize();
}
END
    rccecc -g -O0 program.c -o 'my program'
}

# Each check_ function takes the machine.
check_threads_breakpoints_steps_and_backtraces() {
    build_program
    cat >script <<'END'
backtrace
break visit
continue
backtrace
next
printf "after a step %d\n", core_value
thread apply all printf "local %d\n", core_value
shell cat /proc/$PPID/net/tcp /proc/$PPID/net/tcp6 >tcp; ls -lA tmp >files
shell for p in $(cat /proc/*/task/$(cut -d' ' -f4 /proc/$PPID/stat)/children); do ls -l /proc/$p/fd; done >descriptors
continue
END
    mkdir tmp
    TMPDIR=$PWD/tmp expect_status 0 rccerun -machine "$1" -nue 3 -timeout 100 -gdb-script script 'my program'
    expect_stdout '^#0  main \(.*program.c:1[01]$'
    expect_stdout '^Thread 3 hit Breakpoint .*visit \(ue=2\)'
    expect_stdout '^#1 .* in main .*program.c:15$'
    expect_stdout '^after a step 302$'
    expect_equal "$(grep '^local' stdout | sort | xargs)" 'local 100 local 200 local 302'
    expect_stdout '^core_value is 302$'
    expect_stdout 'exited normally'

    expect_equal "$(cat files)" 'total 0'
    grep -oP 'socket:\[\K[0-9]+' descriptors >sockets
    expect_equal "$(awk '{ print $10 }' tcp | grep -cxFf sockets)" 0
}

check_prompt_and_quit() {
    build_program
    expect_status 0 rccerun -machine "$1" -nue 2 -timeout 100 -gdb 'my program' <<<'print argc'
    expect_stdout '^\(gdb\) [$]1 = 5$'
}

check_status_reaches_gdb() {
    echo 'int main(void) { return 3; }' | rccecc -g -x c - -o three
    echo continue >script
    expect_status 3 rccerun -machine "$1" -nue 1 -timeout 100 -gdb-script script three
    expect_stdout 'exited with code 03'
}

check_crash_stops_in_gdb() {
    build_program
    printf 'continue\nthread 1\nprint core_value\n' >script
    expect_status 139 rccerun -machine "$1" -nue 3 -timeout 100 -gdb-script script 'my program' crash
    expect_stderr 'in main at .*program.c:17$'
    expect_stdout '^[$]1 = 100$'
}

check_timeout_lets_the_script_finish() {
    echo 'int main(void) { for (volatile int is_running = 1; is_running;) {} }' >loop.c
    rccecc -g loop.c -o loop
    printf 'continue\nthread apply all backtrace\necho finished\\n\n' >script
    expect_status 124 rccerun -machine "$1" -nue 2 -timeout 4 -gdb-script script loop
    expect_equal "$(grep -c '^#0 .*main () at .*loop.c:1$' stdout)" 2
    expect_stdout '^finished$'
    expect_no_match stderr 'Fatal signal|while the target is running'
}

for name in $(compgen -A function check_); do
    eval "test_qemu_${name#check_}() { $name qemu; }; test_model_${name#check_}() { $name model; }"
done

test_model_watchpoints_calls_and_assignments() {
    build_program
    cat >script <<'END'
break visit
continue
watch core_value
continue
delete
print core_value = 7
call visit(1)
kill
END
    expect_status 0 rccerun -machine model -nue 3 -timeout 100 -gdb-script script 'my program'
    expect_stdout '^Old value = 300$'
    expect_stdout '^New value = 302$'
    expect_stdout '^core_value is 8$'
}

# All cores reach the breakpoint together, so most hits come while gdb steps another core over it.
test_model_misses_no_breakpoint_and_keeps_its_timing() {
    cat >timed.c <<'END'
#include <RCCE.h>
#include <stdio.h>
volatile int unread[64][8];
__attribute__((noipa)) void store(int index) { unread[index][0] = index; }
int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    volatile double sum = 0;
    RCCE_shflush();
    for (int i = 0; i < 8; i++) {
        RCCE_barrier(&RCCE_COMM_WORLD);
        store(i);
        __asm__ volatile(".rept 140; incl %0; fld1; fstpl %1; .endr" : "+m"(unread[9][0]), "=m"(sum));
        printf("result %d %llu\n", RCCE_ue(), __builtin_ia32_rdtsc());
    }
    return RCCE_finalize();
}
END
    rccecc -g -O2 timed.c -o timed
    cat >script <<'END'
next
next
stepi 50
break *((char *)store + 9)
ignore 2 1000
continue
info breakpoints
END
    rccerun -machine model -nue 4 timed | sort >expected
    expect_status 0 rccerun -machine model -nue 4 -timeout 100 -gdb-script script timed
    expect_stdout 'already hit 32 times'
    grep ^result stdout | sort | diff expected -
}

test_model_stops_at_a_finding_and_shows_the_caches() {
    cat >script <<'END'
continue
printf "reader %d\n", *data
eval "monitor line %u", data
thread 2
printf "writer %d\n", *data
continue
END
    cat >stale.c <<'END'
#include <RCCE.h>
volatile int *data;
int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    data = (volatile int *)RCCE_shmalloc(32);
    if (RCCE_ue() == 0)
        *data = 1;
    int first = RCCE_ue() == 0 ? *data : 0;
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (RCCE_ue() == 1)
        *data = 2;
    RCCE_barrier(&RCCE_COMM_WORLD);
    int second = RCCE_ue() == 0 ? *data : 0;
    return RCCE_finalize() + second - first;
}
END
    rccecc -g -DSHMADD_CACHEABLE stale.c -o stale
    expect_status 122 rccerun -machine model -check -nue 2 -timeout 100 -gdb-script script stale
    expect_stderr 'core 0: stale read'
    expect_stdout '^Thread 1 received signal SIGBUS'
    expect_stdout '^14.*int second'
    expect_stdout '^reader 1$'
    expect_stdout '^writer 2$'
    cat stdout stderr >output
    expect_match output '^L1     00000001 '
    expect_match output '^memory 00000002 '
}

test_each_program_has_its_own_symbols() {
    local name
    for name in first second; do
        cat >"$name.c" <<END
#include <RCCE.h>
int ${name}_rank;
void run_$name(void) { ${name}_rank = 10 + RCCE_ue(); }
int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    run_$name();
    RCCE_barrier(&RCCE_COMM_WORLD);
    return RCCE_finalize();
}
END
        rccecc -g "$name.c" -o "$name program"
    done
    local programs=(-nue 1 'first program' : -nue 2 'second program')
    printf '%s\n' 'break run_second' continue backtrace delete finish 'print second_rank / 10' \
        'thread apply all backtrace' continue >script
    expect_status 0 rccerun -machine model -timeout 100 -gdb-script script "${programs[@]}"
    expect_stdout '^Thread 2\.[12] .*hit Breakpoint .*run_second \(\) at second.c:3$'
    expect_stdout '^[$]1 = 1$'
    expect_stdout '^#.* main .* at first.c:[0-9]+$'
    expect_stdout 'exited normally'
    expect_equal "$(cat stderr)" ''

    expect_status 0 rccerun -machine model -profile "${programs[@]}"
    expect_stderr ' run_first@1$'
    expect_stderr ' run_second@2$'
    expect_status 125 rccerun -gdb-script script "${programs[@]}"
    expect_stderr 'add -machine model'
}

run_tests
