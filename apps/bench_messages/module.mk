SOURCES_apps/bench_messages := apps/bench_rcce/workload.c
