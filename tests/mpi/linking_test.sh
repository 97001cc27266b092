#!/bin/bash
# What a program gets of MPI at link time.
# shellcheck source=tests/lib.sh
. "$ROOT/tests/lib.sh"

library=$BUILD/lib/creekbed/lib/libcreekrcce.a

test_every_declared_call_is_a_weak_alias_of_its_pmpi_name() {
    echo '#include <mpi.h>' | rccecc -E -P -x c - | grep -oE '\bPMPI_\w+' | sort -u >declared
    nm -A "$library" | awk '
        $3 ~ /^MPI_/ && $2 == "W" { weak["P" $3] = $1 }
        $3 ~ /^PMPI_/ && $2 != "U" { address[$3] = $1 }
        END { for (name in address) if (weak[name] == address[name]) print name }' | sort >aliased
    grep -q PMPI_Comm_compare declared
    diff declared aliased
}

test_own_names_over_rcce_link_without_the_library() {
    cat >own.c <<'END'
#include <RCCE.h>
int MPI_Init(int *argc, char ***argv) { return RCCE_init(argc, argv); }
int MPI_Comm_size(const char *comm) { return comm[0] + RCCE_num_ues(); }
int main(int argc, char **argv) { return MPI_Init(&argc, &argv) + MPI_Comm_size("") - 2; }
END
    rccecc own.c -o own
    nm own >symbols
    expect_no_match symbols 'creek_mpi|PMPI_'
    expect_status 0 rccerun -np 2 own
}

test_program_links_only_what_it_uses() {
    cat >minimal.c <<'END'
#include <mpi.h>
int main(void)
{
    int value = 0;
    MPI_Init(0, 0);
    MPI_Sendrecv_replace(&value, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
END
    rccecc minimal.c -o minimal
    nm minimal >symbols
    grep -q PMPI_Sendrecv_replace symbols
    expect_no_match symbols 'PMPI_(Win_|File_|Put|T_|Ibcast|Allreduce|Dist_graph|Cart_|Comm_spawn)'
    expect_no_match symbols 'creek_(rma_|uses_windows)|creek_mpi_(pack_external|select_node)'
    expect_status 0 rccerun -np 1 minimal
}

run_tests
