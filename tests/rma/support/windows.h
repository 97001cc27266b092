/* Creates each kind of window behind one interface. Displacements are in bytes. */
#ifndef TESTS_RMA_SUPPORT_WINDOWS_H
#define TESTS_RMA_SUPPORT_WINDOWS_H

#include "tests/check.h"

#include <mpi.h>
#include <string.h>

enum { MAX_RANKS = 48 };

enum window_kind {
    CREATED,
    DYNAMIC,
    ADAPTIVE,
    ALLOCATED_PRIVATE,
    ALLOCATED_UNCACHED,
    SHARED,
    SHARED_NONCONTIGUOUS,
    WINDOW_KIND_COUNT
};

struct test_window {
    MPI_Win win;
    enum window_kind kind;
    unsigned char *base;
    MPI_Aint starts[MAX_RANKS]; /* the displacement of each rank's first byte */
};

static int rank, rank_count;

static inline void initialise_mpi(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
}

/* Returns a window of `bytes` zeros on each rank of MPI_COMM_WORLD. */
static inline struct test_window create_window(enum window_kind kind, MPI_Aint bytes)
{
    struct test_window window = {.kind = kind};
    MPI_Info info;
    MPI_Info_create(&info);
    if (kind == ALLOCATED_PRIVATE || kind == ALLOCATED_UNCACHED)
        MPI_Info_set(info, "creekbed_placement",
                     kind == ALLOCATED_PRIVATE ? "private" : "uncached");
    if (kind == SHARED_NONCONTIGUOUS)
        MPI_Info_set(info, "alloc_shared_noncontig", "true");
    if (kind <= DYNAMIC)
        MPI_Alloc_mem(bytes, MPI_INFO_NULL, &window.base);

    if (kind == CREATED) {
        MPI_Win_create(window.base, bytes, 1, info, MPI_COMM_WORLD, &window.win);
    } else if (kind == DYNAMIC) {
        MPI_Aint address;
        MPI_Win_create_dynamic(info, MPI_COMM_WORLD, &window.win);
        MPI_Win_attach(window.win, window.base, bytes);
        MPI_Get_address(window.base, &address);
        MPI_Allgather(&address, 1, MPI_AINT, window.starts, 1, MPI_AINT, MPI_COMM_WORLD);
    } else if (kind < SHARED) {
        MPI_Win_allocate(bytes, 1, info, MPI_COMM_WORLD, &window.base, &window.win);
    } else {
        MPI_Win_allocate_shared(bytes, 1, info, MPI_COMM_WORLD, &window.base, &window.win);
    }
    MPI_Info_free(&info);
    memset(window.base, 0, (size_t)bytes);
    MPI_Barrier(MPI_COMM_WORLD);
    return window;
}

static inline void free_window(struct test_window *window)
{
    MPI_Win_free(&window->win);
    CHECK_EQUAL(window->win, MPI_WIN_NULL);
    if (window->kind <= DYNAMIC)
        MPI_Free_mem(window->base);
}

#endif
