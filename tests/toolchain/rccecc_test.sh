#!/bin/bash
# rccecc, as a user's Makefile calls it.
. "$ROOT/tests/lib.sh"

# Builds the C program on stdin with the given options, and runs it on one core.
build_and_run() {
    cat >program.c
    rccecc "$@" program.c -o program
    expect_status 0 rccerun -nue 1 program
}

test_builds_from_objects_and_archives() {
    mkdir 'my headers'
    echo '#define ANSWER 42' >'my headers/answer.h'
    printf '#include "answer.h"\nint answer(void) { return ANSWER; }\n' >answer.c
    rccecc -O2 -MD -I 'my headers' -c answer.c
    expect_match answer.d 'answer\.h'
    ar rc libanswer.a answer.o
    echo 'int answer(void); int main(void) { return answer(); }' >main.c
    rccecc main.c -L. -lanswer -lm
    expect_status 42 rccerun -nue 1 a.out
}

test_builds_old_c_with_iccs_options() {
    echo 'int shared; bump() { shared++; }' >other.c
    build_and_run other.c -w -static -mcpu=pentium -gcc-version=340 -restrict -lRCCE -lrt <<'END'
int shared;
inline twice(x) { return 2 * x; }
main() { bump(); printf("%d\n", twice(shared)); return 0; }
END
    expect_stdout '^2$'
}

test_old_c_keeps_its_meaning() {
    local standard
    echo 'typedef enum { false, true } bool; int add(); char *name = (long *)0;' >old.h
    rccecc -w old.h -o old.h.gch
    rm old.h.gch
    for standard in '' -ansi -std=gnu99 -std=c11 -save-temps; do
        build_and_run -w ${standard:+"$standard"} <<'END'
#include "old.h"
main() { int address = &name; printf("%d\n", add(true, address != 0)); return 0; }
add(a, b) { return a + b; }
END
        expect_stdout '^2$'
    done
}

test_c23_builds_when_asked_for() {
    build_and_run -std=c23 -Wall -Werror <<'END'
#include <RCCE.h>
#include <assert.h>
#include <stdckdint.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    constexpr int large = 2'000'000'000;
    int sum;
    RCCE_init(&argc, &argv);
    static_assert(sizeof(nullptr) == 4);
    printf("%d\n", ckd_add(&sum, large, large * RCCE_num_ues()));
}
END
    expect_stdout '^1$'
}

test_an_older_gcc_is_refused() {
    printf '#!/bin/sh\necho 12\n' >gcc
    chmod +x gcc
    PATH=$PWD:$PATH expect_status 1 rccecc main.c
    expect_stderr 'this is GCC 12; put GCC 16 or later first on PATH'
    PATH=$PWD:$PATH MAKEFLAGS='' expect_status 2 make -n -C "$ROOT"
    expect_stderr 'must be GCC 16 or later'
}

test_a_programs_own_definitions_win() {
    build_and_run -w <<'END'
int printf(const char *, ...), RCCE_init(int *, char ***), RCCE_num_ues(void);
long clock(void);
double times[100], link, stat;
int RCCE_ue(void) { return 99; }
int usleep(void) { return 7; }
unsigned sleep(unsigned);
int main(int argc, char **argv)
{
    RCCE_init(&argc, &argv);
    sleep(0);
    printf("%d %d %d %d\n", RCCE_ue(), RCCE_num_ues(), usleep(), clock() >= 0);
}
END
    expect_stdout '^99 1 7 1$'
}

test_no_rcce_leaves_room_for_another_library() {
    echo '#include <RCCE.h>' >header.c
    expect_status 1 rccecc -no-rcce -c header.c
    echo 'int RCCE_ue(void); int main(void) { return RCCE_ue(); }' >main.c
    expect_status 1 rccecc -no-rcce main.c
    expect_stderr 'undefined reference to .RCCE_ue'
    echo 'int RCCE_ue(void) { return 5; }' | rccecc -xc -c - -o peer.o
    ar rc libRCCE.a peer.o
    rccecc -no-rcce main.c -L. -lRCCE
    expect_status 5 rccerun -nue 1 a.out
}

test_another_librarys_header_does_not_displace_ours() {
    mkdir other
    echo '#error the other one' >other/RCCE.h
    touch other/beside.h
    printf '#include "%s.h"\n' RCCE beside >main.c
    rccecc -Iother -c main.c
    rccecc -I other -c main.c
    expect_status 1 rccecc -no-rcce -Iother -c main.c
    expect_stderr 'the other one'
}

test_nothing_of_the_hosts_c_library_is_used() {
    printf '#include <%s.h>\n' stdio stdint limits math time unistd sys/{mman,resource,timeb} >a.c
    echo 'int main(void) { return 0; }' >>a.c
    rccecc -MD -Wl,--trace a.c >inputs
    expect_no_match a.d ' /usr/(local/)?include'
    expect_no_match inputs '^(/usr)?/lib'
    echo '#include <sys/epoll.h>' >b.c
    expect_status 1 rccecc -c b.c
}

test_what_needs_an_operating_system_fails_to_link() {
    local name
    for name in socket mmap alarm timer_create daemon dlopen; do
        echo "char $name(); int main(void) { return $name(); }" >main.c
        expect_status 1 rccecc -w main.c -pthread -lpthread -ldl
        expect_stderr "undefined reference to ._?$name"
    done
}

test_thread_local_variables_work() {
    build_and_run <<<'__thread int a = 1; _Thread_local int b = -1; int main(void) { return a + b; }'
}

test_a_huge_frame_cannot_step_over_the_guard() {
    cat >main.c <<'END'
#include <stdlib.h>
__attribute__((noinline)) static int huge(void) { volatile char a[20 << 20]; return a[0] = 0; }
int main(void) { for (int i = 0; i < 9999 && malloc(1 << 20); i++); return huge(); }
END
    rccecc main.c
    expect_status 139 rccerun -nue 1 a.out
    expect_stderr 'stack overflow'
}

test_the_assembler_refuses_later_instructions() {
    echo 'int larger(int a, int b) { return a > b ? a : b; }' >larger.c
    expect_status 1 rccecc -O2 -march=i686 -c larger.c
    expect_stderr 'cmov.* not supported'
    build_and_run <<<'int main(void) { __asm__(".byte 0x0f, 0x0a; rep; nop"); return 0; }'
}

test_the_audit_names_each_foreign_object() {
    local instruction
    echo 'void one(void), two(void); int main(void) { one(); two(); }' >main.c
    for instruction in 'cmove %eax, %ebx' endbr32 'nopl (%eax)' 'fucomi %st(1)' 'fcmove %st(1), %st' \
        'fisttpl (%eax)' emms 'addps %xmm0, %xmm1' mfence 'prefetcht0 (%eax)' rdpmc sysenter; do
        echo "void NAME(void) { __asm__(\"$instruction\"); }" >foreign.c
        gcc -m32 -fno-pie -DNAME=one -c foreign.c -o 'first one.o'
        gcc -m32 -fno-pie -DNAME=two -c foreign.c -o second.o
        ar rc libforeign.a second.o
        expect_status 1 rccecc main.c 'first one.o' libforeign.a -o image
        expect_stderr 'first one\.o: .*, in one at .* not a P54C instruction'
        expect_stderr 'libforeign\.a\(second\.o\): .*, in two at '
        [[ ! -e image ]]
    done
}

test_no_audit_accepts_code_that_cpuid_guards() {
    cat >guarded.c <<'END'
[[gnu::target("arch=i686"), gnu::noipa]] static int get_larger(int a, int b) { return a > b ? a : b; }
int main(int argc, char **argv) { return __builtin_cpu_supports("cmov") ? get_larger(argc, 9) : 0; }
END
    expect_status 1 rccecc -O2 guarded.c
    rccecc -O2 -no-audit -c guarded.c
    expect_status 1 rccecc guarded.o
    expect_stderr 'cmov.*-no-audit'
    rccecc -no-audit guarded.o
    expect_status 0 rccerun -nue 1 -machine model a.out
}

test_mpc_options_select_the_x87s_precision() {
    local case
    for case in 32:24 64:53 80:64; do
        build_and_run "-mpc${case%:*}" <<'END'
#include <stdio.h>
int main(void)
{
    int bits = 0;
    for (volatile long double step = 1; 1 + step != 1; step /= 2)
        bits++;
    printf("%d %.19Lf\n", bits, 0.1L);
}
END
        expect_stdout "^${case#*:} 0\.1000000000000000000$"
    done
}

test_an_image_executed_on_the_host_names_rccerun() {
    echo 'int main(void) { return 0; }' | rccecc -xc -
    expect_status 126 ./a.out
    expect_stderr 'Run it with: rccerun'
}

test_every_function_of_the_libraries_is_p54c_code() {
    local lib
    lib=$(rccecc -print-sysroot)/lib
    ld -m elf_i386 -r -z muldefs -Map=map -o everything.o --whole-archive "$lib"/*.a
    expect_match map '__udivdi3'
    "$lib/rcceaudit" everything.o map
}

test_images_have_line_tables_unless_refused() {
    echo 'int main(void) { return 0; }' >main.c
    rccecc -O2 -c main.c
    readelf -SW main.o >sections
    expect_match sections '\.debug_line'
    expect_match sections '\.eh_frame'
    rccecc -g0 -c main.c
    readelf -SW main.o >sections
    expect_no_match sections '\.debug_line'
}

test_other_usual_options_work() {
    local options
    for options in -s -Os '-O2 -flto' '-O2 -fPIC' '-O3 -ffast-math' -fstack-protector-all -ftrapv \
        '-O2 -D_FORTIFY_SOURCE=2' -Wl,-Map=my.map '-std=c89 -pedantic' -pipe; do
        # shellcheck disable=SC2086 # several options
        build_and_run $options <<'END'
#include <stdio.h>
int main(int argc, char **argv) { return printf("%d %s\n", -(argc * argc + argc), argv[1]) < 0; }
END
        expect_stdout '^-20 1$'
    done
}

test_code_built_for_size_copies_with_the_library() {
    cat >copy.c <<'END'
#include <string.h>
void copy(char *a, char *b, size_t n) { memcpy(a, b, n); memset(b, 0, n); }
END
    rccecc -Os -S copy.c
    expect_no_match copy.s '^\s+rep '
    expect_match copy.s 'call.*memcpy'
}

test_refuses_what_cannot_work() {
    local option
    for option in -m64 -shared; do
        expect_status 1 rccecc "$option" main.c
        expect_stderr "^rccecc: $option: "
    done
    expect_status 1 rccecc
    expect_stderr 'no input files'
}

test_numbers_print_as_with_the_hosts_library() {
    gcc -I"$ROOT" "$ROOT/tests/toolchain/programs/formats.c" -o hosts -lm
    ./hosts >expected
    build_and_run -I"$ROOT" <"$ROOT/tests/toolchain/programs/formats.c"
    cmp stdout expected
}

run_tests
