#!/bin/bash
# shellcheck disable=SC2016 # jq's variables
. "$ROOT/tests/lib.sh"

traced=$BUILD/tests/lab/traced

query_trace() {
    jq -L "$ROOT/tests/lab" -cr "include \"trace\"; $1" "${2:-trace.json}"
}

expect_true() {
    [[ $(query_trace "$@") == true ]] || fail "false of the trace: $1"
}

# record_trace STATUS MACHINE CORES [OPTION]... PROGRAM [ARGUMENT]...
record_trace() {
    local checks=()
    [[ $2 != model ]] || checks=(-check)
    expect_status "$1" rccerun -machine "$2" "${checks[@]}" -nue "$3" -trace trace.json "${@:4}"
    expect_true is_valid
}

# The percentage of UE $1's time that the summary gives in column $2.
get_percent() {
    awk -v ue="$1" -v column="$2" '$1 == ue && NF >= 8 { print $(2 + 2 * column) + 0 }' stderr
}

test_flows_join_each_send_to_its_receive() {
    for machine in qemu model; do
        record_trace 0 $machine 3 "$traced" messages
        expect_equal "$(query_trace 'flows | map(select(.from == 0) | [.to, .bytes, .sender, .receiver])')" \
            "$(jq -cn '[0, 8, 500, 20000] | map([1, ., "RCCE_send", "RCCE_recv"])')"
        expect_equal "$(query_trace 'flows | map(select(.from == 1).bytes)')" '[8,500,20000]'
        expect_true 'names(2) == ["RCCE_init", "RCCE_ue", "iRCCE_init", "RCCE_barrier",
                                  "iRCCE_isend_wait", "iRCCE_irecv_wait", "RCCE_finalize"]'
        expect_true '[.traceEvents[].args.bytes_sent // 0] | add == 2 * 20508'
        expect_stderr '^  UE 0 to UE 1: 20508 bytes in 4 messages$'
        expect_stderr '^  UE 1 to UE 0: 20508 bytes in 3 messages$'
    done
}

test_the_whole_chip_is_traced() {
    record_trace 0 qemu 48 "$BUILD/apps/ring_shift" 2
    expect_true 'flows | length == 96 and all(.to == (.from + 1) % 48 and .bytes == 128)'
}

test_a_board_is_traced_through_scckit() {
    expect_status 0 "$BUILD/tests/model/sccKit/with-board" -- \
        rccerun -machine scc -nue 3 -trace trace.json "$BUILD/apps/ring_shift" 2
    expect_true 'is_valid and .otherData.machine == "scc" and (flows | length == 6)'
}

test_each_core_is_named_from_its_own_program() {
    echo '#include <RCCE.h>
#include <creekbed/trace.h>
int main(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    creek_trace_begin(NAME);
    CALL((char *)&argc, sizeof argc, 1 - RCCE_ue());
    creek_trace_end();
    return RCCE_finalize();
}' >program.c
    rccecc -DNAME='"produce"' -DCALL=RCCE_send program.c -o master
    rccecc -DNAME='"consume it"' -DCALL=RCCE_recv -O2 program.c -o worker
    for machine in qemu model; do
        record_trace 0 $machine 1 master : -nue 1 worker
        expect_true '[names(0, 1) - ["RCCE_init", "RCCE_ue", "RCCE_finalize"]]
            == [["produce", "RCCE_send"], ["consume it", "RCCE_recv"]] and (flows | length == 1)'
    done
    expect_match trace.json '"UE 01 \(core 01\) worker"'
}

test_gory_messages_have_flows() {
    rccecc "$ROOT/tests/lab/programs/gory.c" -o program
    record_trace 0 model 2 program
    expect_true 'flows | map([.bytes, .sender, .receiver]) == [[100, "RCCE_send", "RCCE_recv"]]'
}

test_mpi_messages_have_flows_and_its_handshakes_none() {
    for machine in qemu model; do
        record_trace 0 $machine 2 "$BUILD/tests/lab/traced_mpi"
        expect_equal "$(query_trace 'flows | map(.bytes)')" '[8,500,60000,60000,60000,300000,4]'
        expect_true 'names(1)[-4:] == ["MPI_Ssend", "creek_kernel_run", "add_index", "MPI_Finalize"]'
        expect_stderr '^  UE 1 to UE 0: 4 bytes in 1 message$'
    done
}

# MPI's predefined callbacks, which end in _FN, and its handle conversions are not traced.
test_every_public_function_can_be_patched() {
    objdump -d --no-show-raw-insn "$(rccecc -print-sysroot)/lib/libcreekrcce.a" >listing
    grep -A2 -E '^[0-9a-f]+ <((i?RCCE|MPI|creek_gory)_\w+|creek_kernel_(run|check))>:' listing |
        sed -E '/_(FN|c2f|f2c)>:$/,+2d' | grep -vE '>:$|^--$' >entries
    (($(wc -l <entries) > 200)) || fail "too few functions were found"
    expect_equal "$(grep -cv 'nop$' entries)" 0
}

test_span_names_stay_text() {
    record_trace 0 qemu 2 "$traced" names
    expect_true 'names(1)[2:7] == ["a \"quote\", a \\ and a\nnewline",
        "made by UE 1: \u00e9 \ufffd </script>", "x" * 240, "", "never ended"]'
    expect_true 'slices | all(.unfinished == (.name == "never ended"))'
    expect_status 0 rccerun -nue 2 "$traced" names
}

test_the_summary_separates_computing_from_waiting() {
    record_trace 0 model 3 "$traced" imbalance
    (($(get_percent 0 1) >= 95 && $(get_percent 1 3) >= 93 && $(get_percent 2 3) >= 93)) || fail "wrong percentages"
    record_trace 0 model 2 "$traced" kernel
    expect_true 'names(1)[2:4] == ["creek_kernel_run", "compute_item"]'
    (($(get_percent 0 1) >= 93 && $(get_percent 1 1) >= 93)) || fail "items should count as computing"
}

# UE 1 shares UE 0's tile, and is not notified of the changes.
test_the_clock_stays_common_when_frequencies_change() {
    record_trace 0 model 3 "$traced" frequencies
    expect_true '[slices[] | select(.cat == "span")] | length == 360 and all(_nwise(2);
        (.[1].name | tonumber) as $read | .[0].start < $read and $read < .[0].stop)'
    expect_true '[slices[] | select(.ue == 1 and .name == "reading") | .stop - .start]
        | .[20] > 3 * .[3]'
}

test_a_full_buffer_says_what_it_dropped() {
    record_trace 0 model 2 -trace-kib 4 "$traced" overflow
    expect_true '.otherData.dropped[0] == 0 and .otherData.dropped[1] > 0
        and .otherData.dropped[1] + (names(1) | length - 1) == 1003
        and names(1)[-1] == "\(.otherData.dropped[1]) events dropped"'
    expect_stderr "^rccerun: $(query_trace '.otherData.dropped[1]') events were dropped.* UE 1 .* 4 KiB"
}

test_a_run_that_ends_badly_yields_its_trace() {
    local unfinished='[slices[] | select(.unfinished) | [.ue, .name]]'
    for machine in qemu model; do
        record_trace 123 $machine 2 "$traced" deadlock
        expect_equal "$(query_trace "$unfinished")" '[[0,"RCCE_send"],[1,"RCCE_send"]]'
        record_trace 139 $machine 2 "$traced" crash
        expect_equal "$(query_trace "$unfinished")" \
            '[[0,"unfinished"],[0,"RCCE_send"],[1,"unfinished"],[1,"RCCE_recv"]]'
        expect_stderr 'from main at tests/lab/traced\.c'
        record_trace 124 $machine 2 -timeout 3 "$traced" spin
        expect_equal "$(query_trace "$unfinished")" '[[0,"sleep"],[0,"halted"],[1,"sleep"],[1,"halted"]]'
    done
}

test_recording_survives_longjmp_and_interrupts() {
    record_trace 0 model 1 "$traced" jumps
    expect_true 'names(0)[2:] == [range(40) | "RCCE_comm_split"] + ["RCCE_finalize"]'
    record_trace 0 model 1 "$traced" interrupts
    expect_true 'names(0) | any(. == "tick") and (map(select(. == "RCCE_ue")) | length > 3000)'
    expect_true "[slices[] | select(.cat == \"interrupt\" and (.unfinished | not))] | length == $(<stdout)"
}

test_interrupts_and_halts_are_not_computing() {
    for machine in qemu model; do
        record_trace 0 $machine 2 "$traced" halt
        expect_true '[slices[] | select(.ue == 1 and .cat != "call") | [.cat, .name]] | unique
            == [["halt", "halted"], ["interrupt", "inter-core interrupt"]]'
    done
    expect_stderr ' waiting +interrupts +halted$'
    (($(get_percent 1 4) >= 22 && $(get_percent 1 5) >= 68 && $(get_percent 0 5) >= 68)) ||
        fail "wrong percentages"
}

test_tiles_show_frequency_and_voltage() {
    for machine in qemu model; do
        record_trace 0 $machine 5 "$traced" voltage
        expect_equal "$(query_trace 'get_tile_states("tile 00", "tile 01", "tile 02", "tile 06")')" \
            "$(printf '%s\n' '[[533.3,1100],[200,1100],[200,800],[200,1100],[800,1100]]'{,} '[[533.3,1100]]' '[]')"
    done
}

test_cxx_kernels_and_exceptions_pass_through() {
    rccec++ -O1 -Wall -Wextra -Wno-missing-field-initializers -Werror \
        "$ROOT/tests/lab/programs/exceptions.cpp" -o program
    record_trace 0 qemu 2 program
    expect_stdout '^caught, and the sum is 4950$'
}

test_the_stored_trace_opens_like_a_new_one() {
    local stored=$ROOT/tests/lab/trace_version_1.json
    expect_true is_valid "$stored"
    expect_true 'flows | map(.bytes) == [128, 128]' "$stored"
    record_trace 0 model 2 "$BUILD/apps/ring_shift" 1
    expect_equal "$(query_trace "$(query_trace get_schema "$stored") - get_schema")" '[]'
}

test_errors_lose_nothing() {
    cp "$BUILD/apps/ring_shift" program
    objcopy --strip-all program stripped
    echo earlier >trace.json
    expect_status 125 rccerun -nue 1 -trace trace.json stripped
    expect_stderr 'stripped: -trace needs the program.s symbols'
    expect_status 125 rccerun -nue 48 -trace trace.json -trace-kib 200000 program
    expect_stderr 'needs [0-9]+ MiB per core with its stack and trace buffer'
    expect_equal "$(<trace.json)" earlier
    expect_status 125 rccerun -nue 1 -trace ./program program
    cmp program "$BUILD/apps/ring_shift"
    expect_status 125 rccerun -nue 1 -trace missing/trace.json program
    expect_stderr '^rccerun: cannot write the trace missing/trace.json: No such file'
    expect_status 125 rccerun -nue 1 -trace /dev/full program
    expect_stderr '^rccerun: cannot write the trace /dev/full: No space'
    expect_status 125 rccerun -nue 1 -trace-kib 4 program
}

run_tests
