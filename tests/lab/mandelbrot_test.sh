#!/bin/bash
. "$ROOT/tests/lib.sh"

program=$BUILD/apps/mandelbrot

read_pixel() {
    od -An -tu1 -j $((13 + 3 * ($2 * 41 + $1))) -N 3 mandelbrot.ppm | xargs
}

test_the_picture_is_the_same_on_any_cores() {
    expect_status 0 rccerun -nue 1 "$program" 41 31 100
    expect_stdout '^mandelbrot.ppm: 41 x 31 pixels on 1 cores'
    expect_equal "$(head -n 3 mandelbrot.ppm | xargs)" 'P6 41 31 255'
    expect_equal "$(stat -c %s mandelbrot.ppm)" $((13 + 3 * 41 * 31))
    expect_equal "$(read_pixel 30 15), $(read_pixel 0 0)" '0 0 0, 6 15 36'
    expect_status 0 rccerun -nue 48 "$program" 41 31 100 many.ppm
    expect_status 0 rccerun -nue 7 -machine model -check "$program" 41 31 100 model.ppm
    cmp mandelbrot.ppm many.ppm
    cmp mandelbrot.ppm model.ppm
}

test_bad_arguments_get_one_line() {
    expect_status 2 rccerun -nue 2 "$program" 0 10
    expect_stderr '^usage: mandelbrot'
    expect_status 1 rccerun -nue 2 "$program" 8 8 10 missing/picture.ppm
    expect_stderr '^mandelbrot: cannot write missing/picture.ppm: No such file'
}

run_tests
