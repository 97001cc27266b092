#!/bin/bash
. "$ROOT/tests/lib.sh"

source=$ROOT/tests/compat/programs/old_style.c
strict=(-Wall -Wextra -Werror -pedantic)

expect_space() {
    expect_status 0 rccerun -nue 2 program
    expect_stdout "^$1 bytes"
}

test_c89_with_each_of_intels_switches() {
    rccecc -ansi "${strict[@]}" -DSCC -DSHMADD -DSINGLEBITFLAGS -DRC_POWER_MANAGEMENT \
        "$source" -o program
    expect_space 2048
    rccecc -ansi "${strict[@]}" -DGORY -DSHMADD_CACHEABLE "$source" -o program
    expect_space 8128
}

test_cxx_with_gory_in_two_files() {
    echo '#include <RCCE.h>' >other.cpp
    rccec++ "${strict[@]}" -DGORY -x c++ "$source" other.cpp -o program
    expect_space 8128
}

test_air_brings_the_tree_barrier() {
    printf '#include <RCCE.h>\ntree_t tree;\n' >tree.c
    rccecc "${strict[@]}" -DAIR -c tree.c
}

test_a_program_links_only_what_it_uses() {
    nm "$BUILD/apps/ring_shift" >symbols
    expect_match symbols ' RCCE_send$'
    expect_no_match symbols ' [BDTVW] (creek_uses_(gory|mpb_space)|creek_arena|RCCE_P_COMM)'
}

run_tests
