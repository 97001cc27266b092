#!/bin/bash
. "$ROOT/tests/lib.sh"

# Usage: expect_include STATUS FILE NAME
expect_include() {
    mkdir -p abi arch/{qemu,scc} boot rcce/{include,core,transport,coll,rma,api,mpi,kernel} \
        apps/a tools/{rccerun,sccmodel}
    touch {abi,arch/{qemu,scc},boot,rcce/{transport,coll,api}}/x.h rcce/include/RCCE.h \
        rcce/transport/transport.h rcce/coll/coll.h
    echo "#include $3" >"$2"
    expect_status "$1" "$ROOT/mk/check-layers" "$2"
}

test_downward_includes_pass() {
    expect_include 0 rcce/coll/a.c '"rcce/transport/transport.h"'
    expect_include 0 apps/a/a.c '<RCCE.h>'
    expect_include 0 tools/rccerun/a.c '"abi/x.h"'
    expect_include 0 arch/a.c '<stdint.h>'
}

test_other_includes_fail() {
    expect_include 1 rcce/transport/a.c '"rcce/coll/x.h"'
    expect_stderr '^rcce/transport/a.c:1: includes rcce/coll/x.h'
    expect_include 1 rcce/coll/a.c '"../api/x.h"'
    expect_include 1 rcce/api/a.c '"arch/qemu/x.h"'
    expect_include 1 arch/a.c '"boot/x.h"'
    expect_include 1 boot/a.c '<RCCE.h>'
    expect_include 1 apps/a/a.c '"abi/x.h"'
}

test_a_layer_is_reached_only_through_its_interface() {
    expect_include 1 rcce/mpi/a.c '"rcce/transport/x.h"'
    expect_include 1 rcce/api/a.c '"rcce/coll/x.h"'
    expect_include 1 rcce/core/a.c '"rcce/transport/transport.h"'
}

test_siblings_do_not_include_each_other() {
    expect_include 1 rcce/mpi/a.c '"rcce/api/x.h"'
    expect_include 1 rcce/rma/a.c '"rcce/coll/coll.h"'
    expect_include 1 rcce/kernel/a.c '"rcce/api/x.h"'
}

test_the_model_shares_no_definition_with_the_runtime() {
    expect_include 1 tools/sccmodel/a.c '"arch/scc/x.h"'
    expect_include 1 tools/sccmodel/a.c '"abi/x.h"'
}

run_tests
