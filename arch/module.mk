FLAGS_arch/scc := -mpreferred-stack-boundary=2 # as in mk/runtime.mk
# Its copy loops are in the order that pairs best.
FLAGS_arch/scc/mpb.c := -fno-schedule-insns2
