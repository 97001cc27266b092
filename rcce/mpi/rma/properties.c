/* A window's memory, group, info, name, attributes and error handler. */
#include "rcce/mpi/attributes.h"
#include "rcce/mpi/errors.h"
#include "rcce/mpi/info.h"
#include "rcce/mpi/rma/window.h"

#define REQUIRE_FLAVOR(window, required)                                                           \
    REQUIRE((window)->flavor == (required), MPI_ERR_RMA_FLAVOR, "the window's flavor is not %s",   \
            #required)

MPI_CALL(MPI_Win_shared_query, MPI_Win win, int rank, MPI_Aint *size, int *disp_unit, void *baseptr)
{
    ENTER_WINDOW(window, win);
    REQUIRE_FLAVOR(window, MPI_WIN_FLAVOR_SHARED);
    if (rank == MPI_PROC_NULL)
        for (rank = 0; rank < window->rank_count - 1 && window->targets[rank].size == 0;)
            rank++;
    REQUIRE_RANK(rank, window->rank_count, MPI_ERR_RANK);
    REQUIRE_POINTER(size);
    REQUIRE_POINTER(disp_unit);
    REQUIRE_POINTER(baseptr);
    const struct window_target *target = &window->targets[rank];
    *size = (MPI_Aint)target->size;
    *disp_unit = (int)target->disp_unit;
    *(void **)baseptr =
        window->rank_count == 1 ? window->segment.base : target->rma.remote.shared.address;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_attach, MPI_Win win, void *base, MPI_Aint size)
{
    ENTER_WINDOW(window, win);
    REQUIRE_FLAVOR(window, MPI_WIN_FLAVOR_DYNAMIC);
    REQUIRE_NOT_NEGATIVE(size, MPI_ERR_SIZE);
    REQUIRE(base != NULL || size == 0, MPI_ERR_ARG, "base is NULL, but size is %ld", size);
    REQUIRE(creek_rma_attach(&window->segment,
                             (struct creek_rma_region){(uintptr_t)base, (uint32_t)size}),
            MPI_ERR_RMA_ATTACH,
            "the %ld bytes at %p overlap attached memory, or memory is exhausted", size, base);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_detach, MPI_Win win, const void *base)
{
    ENTER_WINDOW(window, win);
    REQUIRE_FLAVOR(window, MPI_WIN_FLAVOR_DYNAMIC);
    REQUIRE(creek_rma_detach(&window->segment, (uintptr_t)base), MPI_ERR_BASE,
            "no attached memory begins at %p", base);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_get_group, MPI_Win win, MPI_Group *group)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_return_group(&window->comm->local, group);
}

/* The hints that have an effect cannot change after creation. */
MPI_CALL(MPI_Win_set_info, MPI_Win win, MPI_Info info)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_check_hints(info);
}

MPI_CALL(MPI_Win_get_info, MPI_Win win, MPI_Info *info_used)
{
    ENTER_WINDOW(window, win);
    REQUIRE_POINTER(info_used);
    *info_used = creek_mpi_create_info();
    creek_mpi_set_hint(*info_used, "no_locks", "false");
    creek_mpi_set_hint(*info_used, "accumulate_ordering", "rar,raw,war,waw");
    creek_mpi_set_hint(*info_used, "accumulate_ops", "same_op_no_op");
    creek_mpi_set_hint(*info_used, "same_size", "false");
    creek_mpi_set_hint(*info_used, "same_disp_unit", "false");
    creek_mpi_set_hint(*info_used, PLACEMENT_KEY,
                       get_placement_name(window->segment.descriptor.placement));
    if (window->flavor == MPI_WIN_FLAVOR_SHARED)
        creek_mpi_set_hint(*info_used, NONCONTIGUOUS_KEY,
                           window->is_noncontiguous ? "true" : "false");
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Win_set_name, MPI_Win win, const char *win_name)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_set_name(&window->comm->name, win_name);
}

MPI_CALL(MPI_Win_get_name, MPI_Win win, char *win_name, int *resultlen)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_return_string(window->comm->name, win_name, resultlen);
}

MPI_CALL(MPI_Win_create_keyval, MPI_Win_copy_attr_function *copy_fn,
         MPI_Win_delete_attr_function *delete_fn, int *keyval, void *extra_state)
{
    ENTER();
    return creek_mpi_create_keyval(WIN_OBJECT, copy_fn, delete_fn, keyval, extra_state);
}

MPI_CALL(MPI_Win_free_keyval, int *keyval)
{
    ENTER();
    return creek_mpi_free_keyval(WIN_OBJECT, keyval);
}

MPI_CALL(MPI_Win_set_attr, MPI_Win win, int keyval, void *value)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_set_attr(WIN_OBJECT, &window->comm->attributes, win, keyval, value);
}

MPI_CALL(MPI_Win_get_attr, MPI_Win win, int keyval, void *value, int *flag)
{
    static int model = MPI_WIN_UNIFIED;
    ENTER_WINDOW(window, win);
    if (keyval < MPI_WIN_BASE || keyval > MPI_WIN_MODEL)
        return creek_mpi_get_attr(WIN_OBJECT, &window->comm->attributes, keyval, value, flag);
    REQUIRE_POINTER(value);
    void *const values[] = {
        [0] = window->segment.base,
        [MPI_WIN_SIZE - MPI_WIN_BASE] = &window->size,
        [MPI_WIN_DISP_UNIT - MPI_WIN_BASE] = &window->disp_unit,
        [MPI_WIN_CREATE_FLAVOR - MPI_WIN_BASE] = &window->flavor,
        [MPI_WIN_MODEL - MPI_WIN_BASE] = &model,
    };
    *(void **)value = values[keyval - MPI_WIN_BASE];
    RETURN_VALUE(flag, true);
}

MPI_CALL(MPI_Win_delete_attr, MPI_Win win, int keyval)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_delete_attr(WIN_OBJECT, &window->comm->attributes, win, keyval);
}

MPI_CALL(MPI_Win_create_errhandler, MPI_Win_errhandler_function *function,
         MPI_Errhandler *errhandler)
{
    ENTER();
    return creek_mpi_create_errhandler(WIN_OBJECT, function, errhandler);
}

MPI_CALL(MPI_Win_set_errhandler, MPI_Win win, MPI_Errhandler errhandler)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_set_errhandler(window->comm, WIN_OBJECT, errhandler);
}

MPI_CALL(MPI_Win_get_errhandler, MPI_Win win, MPI_Errhandler *errhandler)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_get_errhandler(window->comm, errhandler);
}

MPI_CALL(MPI_Win_call_errhandler, MPI_Win win, int errorcode)
{
    ENTER_WINDOW(window, win);
    return creek_mpi_call_errhandler(errorcode);
}
