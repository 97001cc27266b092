# shellcheck shell=bash
# For tests/AREA/NAME_test.sh. tests/run starts a script in an empty directory that it removes
# afterwards, with ROOT and BUILD set to absolute paths and the built tools first on PATH.
#
#   . "$ROOT/tests/lib.sh"
#   test_refuses_no_cores() {
#       expect_status 125 rccerun -nue 0 "$BUILD/apps/ring_shift"
#       expect_stderr '^rccerun: '
#   }
#   run_tests
#
# Each test_ function runs in a directory of its own, and fails at the first command that does.

fail() {
    echo "failed: $*" >&2
    tail -n 20 -v stdout stderr >&2 2>/dev/null || true
    exit 1
}

# Leaves the command's output in the files stdout and stderr.
expect_status() {
    local expected=$1 status=0
    shift
    "$@" >stdout 2>stderr || status=$?
    ((status == expected)) || fail "status $status, not $expected, from: $*"
}

expect_match() {
    grep -aEq -e "$2" "$1" || fail "no line of $1 matches: $2"
}

expect_no_match() {
    [[ -f $1 ]] || fail "no file $1"
    ! grep -aEq -e "$2" "$1" || fail "a line of $1 matches: $2"
}

expect_stdout() {
    expect_match stdout "$1"
}

expect_stderr() {
    expect_match stderr "$1"
}

expect_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

run_tests() {
    local name status failures=0
    set +e
    for name in $(compgen -A function test_); do
        mkdir "$name"
        (
            set -eEuo pipefail
            trap 'echo "failed: line $LINENO: $BASH_COMMAND" >&2' ERR
            cd "$name"
            "$name"
        ) >"$name.log" 2>&1
        status=$?
        if ((status == 0)); then
            echo "ok   $name"
        else
            echo "FAIL $name"
            sed 's/^/    /' "$name.log"
            failures=$((failures + 1))
        fi
    done
    [[ -n ${name-} ]] || fail "no function is named test_..."
    ((failures == 0)) || exit 1
}
