#!/bin/bash
. "$ROOT/tests/lib.sh"

test_the_standard_library_works() {
    rccec++ -std=c++23 -O1 -Wall -Werror "$ROOT/tests/toolchain/programs/library.cpp" -o program
    printf '%s\n' 'read sum 12' 'destroyed local 7' 'caught out_of_range' 'caught bad_alloc' \
        'extended 1.97007e+434' 'destroyed global' >expected
    expect_status 0 rccerun -nue 1 program
    diff expected stdout
    expect_status 0 rccerun -nue 1 -machine model -check program
    diff expected stdout
}

test_thread_support_clocks_and_the_random_device_work() {
    rccec++ -Wall -Werror -I"$ROOT" "$ROOT/tests/toolchain/programs/threads.cpp" -o program
    local run
    for run in 1 2; do
        rccerun -nue 2 program >>qemu_seeds
        rccerun -nue 2 -machine model program >model_seeds_$run
    done
    expect_equal "$(sort -u qemu_seeds | wc -l) $(sort -u model_seeds_1 | wc -l)" '4 2'
    cmp model_seeds_1 model_seeds_2
}

test_an_uncaught_exception_names_its_source_line() {
    printf '#include <stdexcept>\nint main() { throw std::runtime_error("oh"); }\n' >throw.cpp
    rccec++ throw.cpp -o program
    expect_status 134 rccerun -nue 1 program
    expect_stderr 'what\(\): +oh'
    expect_stderr 'throw\.cpp:2'
}

test_leaving_a_noexcept_function_ends_the_run() {
    cat >leave.cpp <<'END'
#include <stdexcept>
#include <string>
int leave() noexcept { std::string held(99, 'x'); throw std::runtime_error(held.substr(97)); }
int main() { try { return leave(); } catch (...) { return 0; } }
END
    rccec++ -w leave.cpp -o program
    expect_status 134 rccerun -nue 1 program
    expect_stderr 'what\(\): +xx'
}

test_every_header_of_the_library_compiles() {
    local standard
    echo '#include <bits/stdc++.h>' >all.cpp
    for standard in gnu++98 gnu++17 gnu++23; do
        rccecc -std=$standard -Wall -Werror -fsyntax-only all.cpp
    done
}

# Declaring a function again with C linkage is an error if its header gave it C++ linkage.
check_header() {
    echo "#include <$1>" >alone.c
    rccecc "${@:2}" -Wall -Wextra -Werror -fsyntax-only -aux-info declared alone.c
    sed -nE '\,/include/rcce/,s/.*C \*\/ extern [^(]*[ *](\w+) \([^*].*/extern "C" decltype(\1) \1;/p' \
        declared | tee -a all_declared >>alone.c
    rccec++ "${@:2}" -Wall -Wextra -Werror -fsyntax-only alone.c
}

test_each_public_header_stands_alone_in_c_and_cxx() {
    local header
    # The headers under mpi/ are parts of <mpi.h>.
    while read -r header; do
        check_header "$header"
    done < <(find "$(rccecc -print-sysroot)/include/rcce" -name mpi -prune -o -name '*.h' -printf '%P\n')
    check_header RCCE.h -DGORY
    expect_match all_declared RCCE_barrier
}

run_tests
