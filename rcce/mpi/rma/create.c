/* Creating and freeing windows. Rank 0 allocates the shared DRAM of all ranks, which spares them
 * contention for the heap's lock. */
#include "rcce/mpi/attributes.h"
#include "rcce/mpi/errors.h"
#include "rcce/mpi/info.h"
#include "rcce/mpi/rma/window.h"

#include "abi/mesh.h"
#include "arch/address_space.h"
#include "rcce/core/features.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct handles creek_mpi_windows;

/* What a rank asks for. */
struct member {
    uint32_t size, disp_unit;
    enum creek_rma_placement placement;
    struct creek_rma_segment *segment;
};

/* Indices of a rank's two blocks of shared DRAM. */
enum { CONTROL_BLOCK, DATA_BLOCK, BLOCKS_PER_RANK };

/* Whether rank 0's data block holds the memory of all ranks, one after the other. */
static bool is_one_block(const struct window *window)
{
    return window->flavor == MPI_WIN_FLAVOR_SHARED && !window->is_noncontiguous;
}

static size_t get_data_bytes(const struct window *window, const struct member *members, int rank)
{
    const struct member *member = &members[rank];
    if (member->placement == CREEK_RMA_ADAPTIVE)
        return creek_round_up_to_page(member->size);
    if (member->placement != CREEK_RMA_UNCACHED)
        return 0;
    if (!is_one_block(window))
        return member->size;
    uint64_t total = 0;
    for (int i = 0; i < window->rank_count && rank == 0; i++)
        total += members[i].size;
    return (size_t)MIN(total, SIZE_MAX);
}

/* A rank's blocks lie on its own memory controller. Those of a contiguous shared window do not,
 * since they would leave no large extent for the next such window. */
static void allocate_blocks(struct window *window, const struct member *members)
{
    creek_rma_lock_heap();
    for (int kind = CONTROL_BLOCK; kind <= DATA_BLOCK; kind++) {
        for (int rank = 0; rank < window->rank_count; rank++) {
            int core = creek_boot.core_of_ue[window->comm->local.ue[rank]];
            struct creek_rma_block *block = &window->blocks[BLOCKS_PER_RANK * rank + kind];
            block->bytes = kind == CONTROL_BLOCK ? sizeof(struct creek_rma_control)
                                                 : get_data_bytes(window, members, rank);
            creek_rma_allocate(
                block, is_one_block(window) ? CREEK_RMA_ANY_CONTROLLER : creek_get_controller(core),
                kind == DATA_BLOCK && window->flavor != MPI_WIN_FLAVOR_SHARED);
        }
    }
    creek_rma_unlock_heap();
}

static void destroy_window(struct window *window)
{
    if (window->comm->members.rank == 0) {
        creek_rma_lock_heap();
        for (int i = 0; i < BLOCKS_PER_RANK * window->rank_count; i++)
            creek_rma_free(&window->blocks[i]);
        creek_rma_unlock_heap();
    }
    creek_mpi_remove_handle(&creek_mpi_windows, FIRST_WIN, window->handle);
    creek_mpi_free_comm(window->comm);
    free(window->private_memory);
    free(window->blocks);
    free(window);
}

/* An allocated window can do without shared DRAM for its data; nothing else can. */
static bool has_required_blocks(const struct window *window)
{
    for (int i = 0; i < BLOCKS_PER_RANK * window->rank_count; i++)
        if (window->blocks[i].address == NULL && window->blocks[i].bytes != 0 &&
            (i % BLOCKS_PER_RANK == CONTROL_BLOCK || window->flavor == MPI_WIN_FLAVOR_SHARED))
            return false;
    return true;
}

/* `offset` is the sum of the sizes of the ranks below `rank`. */
static struct creek_rma_descriptor describe_segment(const struct window *window,
                                                    const struct member *member, int rank,
                                                    uint32_t offset)
{
    const struct creek_rma_block *blocks = &window->blocks[BLOCKS_PER_RANK * rank];
    struct creek_rma_descriptor descriptor = {
        .ue = window->comm->local.ue[rank],
        .placement = member->placement,
        .segment = member->segment,
        .combine = creek_mpi_combine_elements,
        .control = (struct creek_rma_control *)blocks[CONTROL_BLOCK].address,
        .shared = {blocks[DATA_BLOCK].address, member->size},
    };
    if (is_one_block(window) && window->blocks[DATA_BLOCK].address != NULL)
        descriptor.shared.address = window->blocks[DATA_BLOCK].address + offset;
    if ((member->placement == CREEK_RMA_UNCACHED && descriptor.shared.address == NULL) ||
        (member->placement == CREEK_RMA_ADAPTIVE && !creek_rma_can_cache(&descriptor.shared))) {
        descriptor.placement = CREEK_RMA_PRIVATE;
        descriptor.shared.address = NULL;
    }
    return descriptor;
}

/* Returns false if private memory is exhausted. */
static bool open_segments(struct window *window, const struct member *members, void *base)
{
    uint32_t offset = 0;
    for (int rank = 0; rank < window->rank_count; offset += members[rank++].size) {
        struct creek_rma_descriptor remote = describe_segment(window, &members[rank], rank, offset);
        struct window_target *target = &window->targets[rank];
        target->size = window->flavor == MPI_WIN_FLAVOR_DYNAMIC ? UINT32_MAX : members[rank].size;
        target->disp_unit = members[rank].disp_unit;
        target->ue_mask = 1ULL << remote.ue;
        window->ue_set |= target->ue_mask;
        creek_rma_connect(&target->rma, &remote);
    }
    const struct creek_rma_descriptor *own =
        &window->targets[window->comm->members.rank].rma.remote;
    bool needs_memory = own->placement == CREEK_RMA_PRIVATE && window->size != 0 &&
                        window->flavor != MPI_WIN_FLAVOR_CREATE;
    if (needs_memory)
        base = window->private_memory =
            aligned_alloc(CREEK_LINE_BYTES, CREEK_LINES((size_t)window->size) * CREEK_LINE_BYTES);
    creek_rma_open_segment(&window->segment, own, base);
    return !needs_memory || base != NULL;
}

/* No rank may access the window any more. Its blocks are unused on return. */
static void close_segments(struct window *window)
{
    for (int rank = 0; rank < window->rank_count; rank++)
        creek_rma_disconnect(&window->targets[rank].rma);
    creek_rma_close_segment(&window->segment);
    creek_barrier(&window->comm->members);
}

/* Collective. `window` has its communicator, flavor, size and displacement unit. */
static int set_up_memory(struct window *window, enum creek_rma_placement placement, void *base)
{
    const struct creek_group *group = &window->comm->members;
    struct member own = {(uint32_t)window->size, (uint32_t)window->disp_unit, placement,
                         &window->segment};
    struct member members[CREEK_MAX_CORES];
    creek_allgather(group, &own, members, sizeof own);

    size_t table_bytes = BLOCKS_PER_RANK * (size_t)group->size * sizeof *window->blocks;
    window->blocks = creek_mpi_allocate(table_bytes);
    if (group->rank == 0)
        allocate_blocks(window, members);
    creek_broadcast(group, window->blocks, table_bytes, 0);
    REQUIRE(has_required_blocks(window), MPI_ERR_NO_MEM,
            "the window does not fit in the %u MiB of shared DRAM; rccerun -shm sets that size",
            (unsigned)creek_boot.shm_mib);

    bool has_memory = open_segments(window, members, base);
    bool ranks_have_memory[CREEK_MAX_CORES];
    creek_allgather(group, &has_memory, ranks_have_memory, sizeof has_memory);
    for (int rank = 0; rank < group->size; rank++) {
        if (!ranks_have_memory[rank]) {
            close_segments(window);
            return FAIL(MPI_ERR_NO_MEM, "rank %d cannot allocate %u bytes", rank,
                        (unsigned)members[rank].size);
        }
    }
    return MPI_SUCCESS;
}

static int parse_placement(const char *hint, enum creek_rma_placement *placement)
{
    static const enum creek_rma_placement choices[] = {CREEK_RMA_ADAPTIVE, CREEK_RMA_PRIVATE,
                                                       CREEK_RMA_UNCACHED};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        *placement = choices[i];
        if (hint == NULL || strcmp(hint, get_placement_name(choices[i])) == 0)
            return MPI_SUCCESS;
    }
    return FAIL(MPI_ERR_INFO_VALUE, "%s is \"%s\"; expected adaptive, private or uncached",
                PLACEMENT_KEY, hint);
}

static int select_placement(int flavor, int rank_count, MPI_Info info,
                            enum creek_rma_placement *placement)
{
    TRY(parse_placement(creek_mpi_get_hint(info, PLACEMENT_KEY), placement));
    if (flavor == MPI_WIN_FLAVOR_DYNAMIC)
        *placement = CREEK_RMA_ATTACHED;
    else if (flavor == MPI_WIN_FLAVOR_CREATE || rank_count == 1)
        *placement = CREEK_RMA_PRIVATE;
    else if (flavor == MPI_WIN_FLAVOR_SHARED)
        *placement = CREEK_RMA_UNCACHED;
    if (*placement == CREEK_RMA_ADAPTIVE && creek_program_uses_handlers())
        *placement = CREEK_RMA_PRIVATE; /* see rcce/rma/handler_mask.h */
    return MPI_SUCCESS;
}

/* `*base` is the window's memory: an input for MPI_WIN_FLAVOR_CREATE, and otherwise a result. */
static int create_window(struct comm *comm, int flavor, void **base, MPI_Aint size, int disp_unit,
                         MPI_Info info, MPI_Win *win)
{
    REQUIRE_INTRA(comm);
    REQUIRE_NOT_NEGATIVE(size, MPI_ERR_SIZE);
    REQUIRE(disp_unit > 0, MPI_ERR_DISP, "disp_unit is %d, but must be positive", disp_unit);
    TRY(creek_mpi_check_hints(info));
    REQUIRE_POINTER(win);
    enum creek_rma_placement placement;
    TRY(select_placement(flavor, comm->local.size, info, &placement));

    struct comm *private_comm;
    TRY(creek_mpi_clone_comm(comm, &private_comm));
    creek_mpi_set_errhandler(private_comm, WIN_OBJECT, MPI_ERRORS_ARE_FATAL);
    size_t bytes = sizeof(struct window) + (size_t)comm->local.size * sizeof(struct window_target);
    struct window *window = memset(creek_mpi_allocate_aligned(bytes), 0, bytes);
    window->handle = creek_mpi_add_handle(&creek_mpi_windows, FIRST_WIN, window);
    window->comm = private_comm;
    window->comm->error_handle = window->handle;
    window->rank_count = comm->local.size;
    window->flavor = flavor;
    window->size = size;
    window->disp_unit = disp_unit;
    /* Any rank may ask for this, and rank 0's choice must hold for all. */
    const char *hint = creek_mpi_get_hint(info, NONCONTIGUOUS_KEY);
    window->is_noncontiguous = hint != NULL && strcmp(hint, "true") == 0;
    if (flavor == MPI_WIN_FLAVOR_SHARED)
        creek_broadcast(&window->comm->members, &window->is_noncontiguous, sizeof(bool), 0);

    int error = set_up_memory(window, placement, flavor == MPI_WIN_FLAVOR_CREATE ? *base : NULL);
    if (error != MPI_SUCCESS) {
        destroy_window(window);
        return error;
    }
    *base = window->segment.base;
    *win = window->handle;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_create, void *base, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm handle,
         MPI_Win *win)
{
    ENTER_COMM(comm, handle);
    REQUIRE(base != NULL || size <= 0, MPI_ERR_ARG, "base is NULL, but size is %ld", size);
    return create_window(comm, MPI_WIN_FLAVOR_CREATE, &base, size, disp_unit, info, win);
}

MPI_CALL(MPI_Win_allocate, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm handle,
         void *baseptr, MPI_Win *win)
{
    ENTER_COMM(comm, handle);
    REQUIRE_POINTER(baseptr);
    return create_window(comm, MPI_WIN_FLAVOR_ALLOCATE, baseptr, size, disp_unit, info, win);
}

MPI_CALL(MPI_Win_allocate_shared, MPI_Aint size, int disp_unit, MPI_Info info, MPI_Comm handle,
         void *baseptr, MPI_Win *win)
{
    ENTER_COMM(comm, handle);
    REQUIRE_POINTER(baseptr);
    return create_window(comm, MPI_WIN_FLAVOR_SHARED, baseptr, size, disp_unit, info, win);
}

MPI_CALL(MPI_Win_create_dynamic, MPI_Info info, MPI_Comm handle, MPI_Win *win)
{
    ENTER_COMM(comm, handle);
    return create_window(comm, MPI_WIN_FLAVOR_DYNAMIC, &(void *){NULL}, 0, 1, info, win);
}

MPI_CALL(MPI_Win_free, MPI_Win *win)
{
    ENTER();
    REQUIRE_POINTER(win);
    ENTER_WINDOW(window, *win);
    TRY(creek_mpi_require_no_access_epoch(window));
    REQUIRE(!window->is_posted, MPI_ERR_RMA_SYNC, "MPI_Win_post has no matching MPI_Win_wait");
    TRY(creek_mpi_delete_attributes(&window->comm->attributes, window->handle));
    int error = flush_accesses(window->ue_set);
    creek_barrier(&window->comm->members);
    close_segments(window);
    creek_mpi.error_comm = NULL;
    destroy_window(window);
    *win = MPI_WIN_NULL;
    return error;
}
