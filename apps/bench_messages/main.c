/* Times the point-to-point patterns of real programs: those of pairs.c, a halo exchange on a torus,
 * and an incast. */
#include "../bench_rcce/workload.h"
#include "benchmarks.h"

#include <RCCE.h>
#include <malloc.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

/* Opposite directions differ in their lowest bit. */
enum { DIRECTIONS = 4, LINE = 32, MAX_BENCHMARKS = 32 };

struct pattern {
    int rank, rank_count, bytes;
    int neighbours[DIRECTIONS];
    bool is_even; /* on the checkerboard */
    char *outgoing[DIRECTIONS], *incoming[DIRECTIONS];
    int source_sum;
};

static bool setup_pattern(struct creek_bench_trial *trial)
{
    struct pattern *p = trial->state;
    MPI_Comm_rank(WORLD, &p->rank);
    MPI_Comm_size(WORLD, &p->rank_count);
    p->bytes = (int)trial->value[BYTES];
    size_t stride = ((size_t)p->bytes / LINE + 1) * LINE;
    char *buffers = memalign(LINE, 2 * DIRECTIONS * stride);
    if (buffers == NULL)
        abort();
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        p->outgoing[direction] = buffers + (size_t)direction * stride;
        p->incoming[direction] = buffers + (size_t)(DIRECTIONS + direction) * stride;
        memset(p->outgoing[direction], p->rank + 1, stride);
        memset(p->incoming[direction], 0, stride);
    }
    trial->warmup = 2;
    trial->samples = 3;
    return true;
}

static bool setup_halo(struct creek_bench_trial *trial)
{
    struct pattern *p = trial->state;
    int rank_count;
    int dims[2] = {0, 0};
    MPI_Comm_size(WORLD, &rank_count);
    MPI_Dims_create(rank_count, 2, dims);
    int columns = dims[0];
    int rows = dims[1];
    if (columns % 2 != 0 || rows % 2 != 0)
        return false;
    setup_pattern(trial);
    int row = p->rank / columns;
    int column = p->rank % columns;
    p->neighbours[0] = row * columns + (column + 1) % columns;
    p->neighbours[1] = row * columns + (column + columns - 1) % columns;
    p->neighbours[2] = (row + 1) % rows * columns + column;
    p->neighbours[3] = (row + rows - 1) % rows * columns + column;
    p->is_even = (row + column) % 2 == 0;
    trial->operations = p->bytes <= LINE ? 4 : 1;
    return true;
}

static void exchange_halo_by_mpi(struct creek_bench_trial *trial)
{
    const struct pattern *p = trial->state;
    static MPI_Request requests[2 * DIRECTIONS];
    for (unsigned step = 0; step < trial->operations; step++) {
        for (int direction = 0; direction < DIRECTIONS; direction++)
            MPI_Irecv(p->incoming[direction], p->bytes, MPI_BYTE, p->neighbours[direction ^ 1],
                      direction, WORLD, &requests[direction]);
        for (int direction = 0; direction < DIRECTIONS; direction++)
            MPI_Isend(p->outgoing[direction], p->bytes, MPI_BYTE, p->neighbours[direction],
                      direction, WORLD, &requests[DIRECTIONS + direction]);
        MPI_Waitall(2 * DIRECTIONS, requests, MPI_STATUSES_IGNORE);
    }
}

static void exchange_halo_by_rcce(struct creek_bench_trial *trial)
{
    const struct pattern *p = trial->state;
    for (unsigned step = 0; step < trial->operations; step++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            if (p->is_even)
                RCCE_send(p->outgoing[direction], (size_t)p->bytes, p->neighbours[direction]);
            RCCE_recv(p->incoming[direction], (size_t)p->bytes, p->neighbours[direction ^ 1]);
            if (!p->is_even)
                RCCE_send(p->outgoing[direction], (size_t)p->bytes, p->neighbours[direction]);
        }
    }
}

static bool check_halo(struct creek_bench_trial *trial)
{
    const struct pattern *p = trial->state;
    bool is_correct = true;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int offset = p->bytes - 1; offset >= 0; offset -= LINE)
            is_correct &= p->incoming[direction][offset] == p->neighbours[direction ^ 1] + 1;
    free(p->outgoing[0]);
    return is_correct;
}

static inline void run_incast(struct pattern *p, bool is_any_source)
{
    if (p->rank != 0) {
        MPI_Send(p->outgoing[0], p->bytes, MPI_BYTE, 0, 0, WORLD);
        return;
    }
    p->source_sum = 0;
    for (int source = 1; source < p->rank_count; source++) {
        MPI_Recv(p->incoming[0], p->bytes, MPI_BYTE, is_any_source ? MPI_ANY_SOURCE : source, 0,
                 WORLD, MPI_STATUS_IGNORE);
        p->source_sum += p->incoming[0][p->bytes - 1] - 1;
    }
}

static void run_named_incast(struct creek_bench_trial *trial)
{
    run_incast(trial->state, false);
}

static void run_any_source_incast(struct creek_bench_trial *trial)
{
    run_incast(trial->state, true);
}

static bool check_incast(struct creek_bench_trial *trial)
{
    const struct pattern *p = trial->state;
    free(p->outgoing[0]);
    return p->rank != 0 || p->source_sum == p->rank_count * (p->rank_count - 1) / 2;
}

#define PATTERN(title, function, start, finish)                                                    \
    {.name = (title),                                                                              \
     .mode = CREEK_BENCH_SLOWEST_CORE,                                                             \
     .state_bytes = sizeof(struct pattern),                                                        \
     .parameters = {{"bytes", "8,1K"}},                                                            \
     .setup = (start),                                                                             \
     .run = (function),                                                                            \
     .teardown = (finish)}

int main(int argc, char **argv)
{
    enum { PATTERN_COUNT = 4 };
    static struct creek_bench benchmarks[MAX_BENCHMARKS] = {
        PATTERN("halo/RCCE_send", exchange_halo_by_rcce, setup_halo, check_halo),
        PATTERN("halo/MPI_Isend", exchange_halo_by_mpi, setup_halo, check_halo),
        PATTERN("incast/named", run_named_incast, setup_pattern, check_incast),
        PATTERN("incast/MPI_ANY_SOURCE", run_any_source_incast, setup_pattern, check_incast),
    };
    memcpy(benchmarks + PATTERN_COUNT, pair_benchmarks, pair_benchmark_count * sizeof *benchmarks);
    MPI_Init(&argc, &argv);
    RCCE_init(&argc, &argv);
    int status = creek_bench_main(argc, argv, benchmarks, PATTERN_COUNT + pair_benchmark_count);
    MPI_Finalize();
    return status;
}
