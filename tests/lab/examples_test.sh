#!/bin/bash
# The examples' sources, as `make install` copies them.
. "$ROOT/tests/lib.sh"

test_installed_examples_build_outside_the_checkout() {
    cp -R "$BUILD/share/doc/creekbed/apps" .
    rccecc -fsyntax-only apps/{hello,mandelbrot,pingpong,selftest,stencil}/*.c
    rccecc -O2 -DGORY apps/one_sided/*.c -o one_sided
    expect_status 0 rccerun -nue 2 one_sided 3
    expect_stdout '^3 blocks through 2 UEs: 0 wrong values$'
}

run_tests
