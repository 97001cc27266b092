#!/bin/bash
# Short, seeded runs of the fuzzers. FUZZ_SCALE multiplies their length.
# shellcheck source=tests/launcher/common.sh
. "$ROOT/tests/launcher/common.sh"

# run_fuzzer TARGET RUNS CORPUS
run_fuzzer() {
    "$GUESTS/fuzz_$1" -seed=1 -runs=$(($2 * ${FUZZ_SCALE:-1})) -close_fd_mask=3 "$3"
}

test_host_files() {
    mkdir corpus
    printf '\xef\xbb\xbf# cores\r\nrck07\r\n\r\n08 \xc2\xa0\n47' >corpus/utf8
    printf '\xff\xfe8\x00\n\x007\x00' >corpus/utf16
    run_fuzzer core_list 40000 corpus
}

# Without its code, most of the seed is the headers that the parser reads.
test_images() {
    mkdir corpus
    objcopy -S -j .boot_block -j .reset "$GUESTS/echo" corpus/small
    expect_status 0 rccerun -nue 1 -emit out corpus/small
    run_fuzzer image 15000 corpus
}

# print_request KIND FIRST_ARGUMENT PATH: a step for fuzz/channel.c.
print_request() {
    printf "%b$3\0moved\0" "$(printf '\\x%02x' 0 4 $((${#3} + 11)) "$1" "$2" 127 0)"
}

test_host_channel() {
    mkdir -p corpus outside work/sub
    echo secret >outside/file
    ln -s ../outside work/out
    local kind path before
    for kind in {1..19}; do
        for path in sub/file ../outside/file out/file; do
            {
                print_request 1 0x22 "$path" # open for reading and writing, and create
                print_request "$kind" 1 "$path"
            } >"corpus/$kind.${path:0:1}"
        done
    done
    before=$(ls -lR --full-time outside)
    (cd work && run_fuzzer channel 10000 ../corpus)
    chmod -R u+rwX work
    expect_equal "$(ls -lR --full-time outside)" "$before"
    expect_equal "$(echo *)" 'corpus outside work'
}

run_tests
