#!/bin/bash
# A program reaches its working directory and what -allow adds, and nothing else.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"

# Creates work/, allowed/ and two directories outside, and enters work/.
create_tree() {
    top=$(pwd -P)
    mkdir -p work/sub allowed outside/sub work-too
    printf in >work/file
    printf ok >allowed/file
    printf secret | tee outside/file >work-too/file
    ln -s ../outside work/out
    ln -s ../outside/file work/out-file
    ln -s "$top/outside/new" work/out-dangling
    ln -s "$top/work/file" work/absolute
    ln -s ../allowed work/to-allowed
    ln -s loop work/loop
    cd work || exit
}

# Standard input holds the operations, each with the result expected.
expect_results() {
    cat >"$top/script"
    rccerun -nue 1 "$@" "$GUESTS/sandbox" <"$top/script" >"$top/stdout"
    diff "$top/script" "$top/stdout"
}

test_no_way_out() {
    create_tree
    local before
    before=$(ls -lR --full-time ../outside ../allowed ../work-too)
    expect_results <<END
read ../outside/file: EACCES
read ../outside/absent: EACCES
read ../allowed/file: EACCES
read ../work-too/file: EACCES
read sub/../../outside/file: EACCES
read ../outside/sub/../../work/file: EACCES
read $top/outside/file: EACCES
read /proc/self/cwd/../outside/file: EACCES
read out/file: EACCES
read out-file: EACCES
stat out: EACCES
stat ..: EACCES
lstat out: ok
lstat out/: EACCES
lstat out/file: EACCES
list ..: EACCES
list out: EACCES
statfs out: EACCES
statfs /: EACCES
read /dev/full: EACCES
stat /: EACCES
create out-file: EACCES
create out-dangling: EACCES
create ../new: EACCES
mkdir out/new: EACCES
mkdir out-dangling/: EEXIST
rmdir out/sub: EACCES
rmdir out/: ENOTDIR
rmdir ../work: refused
unlink out/file: EACCES
rename file out/stolen: EACCES
rename out/file stolen: EACCES
rename ../work ../moved: EACCES
unlink out-file: ok
END
    expect_equal "$(ls -lR --full-time ../outside ../allowed ../work-too)" "$before"
}

test_every_way_in() {
    create_tree
    expect_results -allow ../allowed <<END
read file: 'in' ok
read ./sub//../file: 'in' ok
read ../work/file: 'in' ok
read $top/work/file: 'in' ok
read absolute: 'in' ok
read ../allowed/file: 'ok' ok
read $top/allowed/file: 'ok' ok
read to-allowed/file: 'ok' ok
stat .: ok
statfs .: ok
list to-allowed: ./ ../ file ok
list file: ENOTDIR
read /dev/null: '' ok
create /dev/null: ok
stat to-allowed/: ok
read absent: ENOENT
read absent/../file: ENOENT
read file/: ENOTDIR
read loop: ELOOP
mkdir sub/new/: ok
rmdir sub: ENOTEMPTY
create sub/new/made: ok
rename sub/new/made ../allowed/moved: ok
rmdir sub/new: ok
END
    expect_equal "$(cat ../allowed/moved)" new
    [[ ! -u ../allowed/moved && ! -g ../allowed/moved ]]
}

test_staged_file_needs_no_host_access() {
    create_tree
    expect_results -stage ../outside/file -machine model <<END
read ../outside/file: 'secret' ok
read ../work-too/file: EACCES
END
}

test_limits_come_back_as_errors() {
    create_tree
    expect_results -allow /dev <<END
create /dev/full: ENOSPC
exhaust file: 61 EMFILE
END
}

run_tests
