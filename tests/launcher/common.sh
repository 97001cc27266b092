# shellcheck shell=bash
# The launcher's scripts test the build of rccerun that has the sanitizers in it.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

GUESTS=$BUILD/tests/launcher
export PATH=$GUESTS/bin:$PATH

# expect_refusal PATTERN ARGUMENT...: rccerun prints one error line and exits with 125.
expect_refusal() {
    local pattern=$1
    shift
    expect_status 125 rccerun "$@"
    expect_stderr "^rccerun: .*$pattern"
    expect_equal "$(cat stdout stderr | wc -l)" 1
}

# wait_until COMMAND...: repeats COMMAND until it succeeds.
wait_until() {
    local attempt
    for ((attempt = 0; attempt < 1200; attempt++)); do
        "$@" && return
        sleep 0.05
    done
    fail "still false: $*"
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# start_until PATTERN ARGUMENT...: starts rccerun, waits for that output, and sets launcher and child.
start_until() {
    local pattern=$1
    shift
    rm -f stdout
    rccerun -timeout 100 "$@" >stdout 2>stderr &
    launcher=$!
    wait_until grep -qs "$pattern" stdout
    # shellcheck disable=SC2034
    read -r child _ <"/proc/$launcher/task/$launcher/children" || true
}

expect_launcher_status() {
    local status=0
    wait "$launcher" || status=$?
    expect_equal "$status" "$1"
}

# get_source_line FILE COMMENT: "FILE:N" for the line of a guest program that ends with that comment.
get_source_line() {
    echo "$1:$(grep -nF "/* $2 */" "$ROOT/tests/launcher/$1" | cut -d: -f1)"
}

# expect_backtraces: stderr has the timeout report of deadlock.c's wait_for_computing_core on 4 UEs.
expect_backtraces() {
    grep -A 2 '^rccerun: UEs 0-2 stopped$' stderr >waiting
    expect_match waiting "^    from wait_for_computing_core at .*$(get_source_line deadlock.c barrier)$"
    grep -A 1 '^rccerun: UE 3 stopped$' stderr >computing
    expect_match computing "^    in compute_forever at .*$(get_source_line deadlock.c compute)$"
}

expect_all_in_reset() {
    sccReset -s >resets
    expect_match resets ": $(seq -s ' ' 0 47)$"
}
