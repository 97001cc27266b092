#!/bin/bash
# -remote, through a real OpenSSH server in front of the sccKit mocks. The server listens on
# loopback, and it and the client use only the keys and configuration that this script creates.
[[ -n ${SCCKIT_BOARD-} ]] || exec "$BUILD/tests/model/sccKit/with-board" -check -- "$0"
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"

SERVER=$PWD/server
REMOTE_TMP="$SERVER/remote tmp;\$x"

write_configuration() {
    local port=$1
    cat >"$SERVER/sshd_config" <<END
ListenAddress 127.0.0.1:$port
HostKey "$SERVER/host_key"
AuthorizedKeysFile "$SERVER/user_key.pub"
AuthenticationMethods publickey
StrictModes no
PermitUserRC no
PidFile none
LogLevel VERBOSE
SetEnv "HOME=$SERVER" "TMPDIR=$REMOTE_TMP" "SCCKIT_BOARD=$SCCKIT_BOARD" SCCKIT_CLOCKS=$SCCKIT_CLOCKS "PATH=$BUILD/tests/model/sccKit:/usr/bin:/bin"
ForceCommand echo text from a login script; exec \$SSH_ORIGINAL_COMMAND
END
    echo "board $(cat "$SERVER/host_key.pub")" >"$SERVER/known_hosts"
    cat >"$SERVER/ssh_config" <<END
Host wrong-key
    HostKeyAlias unknown
Host *
    HostName 127.0.0.1
    Port $port
    HostKeyAlias board
    UserKnownHostsFile "$SERVER/known_hosts"
    GlobalKnownHostsFile none
    StrictHostKeyChecking yes
    IdentityFile "$SERVER/user_key"
    IdentitiesOnly yes
    IdentityAgent none
    BatchMode yes
END
}

has_server_started_or_ended() {
    grep -qs 'Server listening' "$SERVER/log" || has_ended "$server_process"
}

start_server() {
    mkdir -p "$SERVER/bin" "$REMOTE_TMP"
    ssh-keygen -q -t ed25519 -N '' -f "$SERVER/host_key"
    ssh-keygen -q -t ed25519 -N '' -f "$SERVER/user_key"
    printf '#!/bin/bash\nexec %q -F %q "$@"\n' "$(command -v ssh)" "$SERVER/ssh_config" >"$SERVER/bin/ssh"
    chmod +x "$SERVER/bin/ssh"
    export PATH=$SERVER/bin:$PATH
    # As root, sshd needs this empty directory, which only its service creates.
    ((EUID != 0)) || mkdir -p /run/sshd
    local _
    for _ in {1..5}; do # the port may be in use
        write_configuration $((20000 + RANDOM % 10000))
        /usr/sbin/sshd -D -e -f "$SERVER/sshd_config" 2>"$SERVER/log" &
        server_process=$!
        wait_until has_server_started_or_ended
        has_ended "$server_process" || return 0
    done
    fail "sshd did not start: $(cat "$SERVER/log")"
}

count_connections() {
    grep -c 'Accepted publickey' "$SERVER/log" || true
}

is_remote_directory_empty() {
    [[ -z $(ls -A "$REMOTE_TMP") ]]
}

test_run_over_one_connection() {
    local before
    before=$(count_connections)
    mkdir tmp
    cp "$GUESTS/sandbox" "it's \$(a) b;"
    printf staged >"in\`put\`"
    printf "read in\`put\`: 'staged' ok\ncreate made: ok\nread made: 'new' ok\n" >script
    TMPDIR=$PWD/tmp expect_status 0 rccerun -remote "$(id -un)@board" -cores 47 -stage "in\`put\`" \
        "it's \$(a) b;" <script
    diff script stdout
    expect_equal "$(cat made stderr)" new
    expect_equal "$(count_connections)" $((before + 1))
    expect_equal "$(ls -A tmp)" ''
    is_remote_directory_empty
    expect_all_in_reset
}

test_binary_output() {
    expect_status 0 rccerun -remote board -nue 1 "$GUESTS/console_output" every_byte
    expect_equal "$(od -An -v -tu1 stdout | xargs)" "$(seq 0 255 | xargs)"
}

test_interrupt_resets_the_cores() {
    start_until spins -remote board -nue 1 "$GUESTS/console_output" spin
    kill -s TERM "$launcher" "$child"
    expect_launcher_status 143
    is_remote_directory_empty
    expect_all_in_reset
}

test_lost_connection_names_the_reset_command() {
    start_until spins -remote board -cores 0,9 "$GUESTS/console_output" spin
    kill -s KILL "$child"
    expect_launcher_status 125
    expect_stderr '^rccerun: board: lost contact during sccDump: ssh died'
    expect_stderr "reset them with: ssh 'board' sccReset -p 0 9$"
    wait_until is_remote_directory_empty
    eval "$(sed -n 's/.*reset them with: //p' stderr)"
    expect_all_in_reset
}

test_connection_that_fails() {
    expect_refusal 'wrong-key: ssh ended with status 255: Host key verification failed' \
        -remote wrong-key -nue 1 "$GUESTS/echo"
}

start_server
trap 'kill "$server_process"' EXIT
run_tests
