#!/bin/bash
# What programs link of one-sided communication, and what a timeline shows of it.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

test_a_program_without_windows_links_no_interrupt_handler() {
    cat >plain.c <<'END'
#include <mpi.h>
static inline int end_epoch(MPI_Win win) { return MPI_Win_fence(0, win); }
int main(void) { return MPI_Init(0, 0) + MPI_Barrier(MPI_COMM_WORLD) + MPI_Finalize(); }
END
    rccecc plain.c -o plain
    nm --defined-only plain >symbols
    expect_match symbols PMPI_Barrier
    expect_no_match symbols 'creek_rma_|MPI_Win_fence|creek_set_runtime_handler'
}

test_a_timeline_names_the_calls() {
    expect_status 0 rccerun -np 2 -trace trace.json "$BUILD/tests/rma/atomics"
    for call in Win_allocate Win_lock Fetch_and_op Rget Win_fence Win_free; do
        expect_match trace.json "\"MPI_$call\""
    done
}

run_tests
