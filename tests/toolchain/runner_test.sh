#!/bin/bash
# tests/run itself, against a mock of rccerun that runs its program on the host.
. "$ROOT/tests/lib.sh"

# Takes the table on stdin.
make_area() {
    mkdir -p tests/area build/bin build/tests/area
    cat >tests/area/runs
    cat >build/bin/rccerun <<'END'
#!/bin/bash
echo "rccerun $*"
while [[ $1 != ../* ]]; do shift; done
exec "$@"
END
    printf '#!/bin/sh\n"$@"\n' >build/tests/area/program
    chmod +x build/bin/rccerun build/tests/area/program
}

run_area() {
    TESTS=$PWD/tests BUILD=$PWD/build "$ROOT/tests/run" "$@"
}

test_expands_machines_and_core_counts() {
    make_area <<'END'
[program]
cores = 2 48
model.cores = 3
args = printf "<%s>\n" "two words" ""
stdout = ^<two words>$
stdout = ^<>$
stdout = -nue {cores}
model.stdout = -nue 3 -machine model -check
END
    expect_status 0 run_area
    expect_stdout '^PASS area/program qemu 48'
    expect_equal "$(tail -n 1 stdout)" '3 passed, 0 failed'
    expect_status 0 run_area -m model 'area/prog*'
    expect_stdout '^1 passed, 0 failed$'
    expect_status 0 run_area -m model -s 7 -v
    expect_stdout ' -check -seed 7 \.\./image/program '
}

test_each_unmet_expectation_fails() {
    local keys
    for keys in 'args = false' 'status = 1' 'stdout = absent' 'stderr = rccerun' 'never = rccerun' \
        'each = absent' 'program = absent' $'timeout = 1\nargs = sleep 20\nstatus = 124'; do
        printf '[program]\nmachines = qemu\n%s\n' "$keys" | make_area
        expect_status 1 run_area
        expect_stdout '^0 passed, 1 failed$'
    done
}

test_a_program_that_nothing_runs_fails() {
    echo '[program]' | make_area
    touch tests/area/forgotten.c
    expect_status 1 run_area
    expect_stdout '^FAIL area/forgotten'
}

test_a_script_fails_at_its_first_failing_command() {
    make_area </dev/null
    cat >tests/area/some_test.sh <<'END'
#!/bin/bash
. "$ROOT/tests/lib.sh"
test_middle() { false; true; }
run_tests
END
    chmod +x tests/area/some_test.sh
    expect_status 1 run_area
    expect_stdout 'FAIL test_middle'
}

test_refuses_misspellings() {
    printf '[program]\nstdot = x\n' | make_area
    expect_status 2 run_area
    expect_stderr 'runs:2: '
    echo '[program]' | make_area
    expect_status 2 run_area area/absent
}

run_tests
