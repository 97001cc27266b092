/* Without an argument: each erroneous call returns its error class, and leaves the window usable.
 * With one: the named mistake, which ends the run. */
#include "tests/rma/support/windows.h"

#define CHECK_ERROR(call, error_class) CHECK_EQUAL(call, error_class)
#define PUT_INTS(count, target, disp, win)                                                         \
    MPI_Put(values, count, MPI_INT, target, disp, count, MPI_INT, win)

static int values[4];

static void test_creation(void)
{
    MPI_Win win;
    void *base;
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "creekbed_placement", "nowhere");
    CHECK_ERROR(MPI_Win_create(values, -1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win), MPI_ERR_SIZE);
    CHECK_ERROR(MPI_Win_create(values, 4, 0, MPI_INFO_NULL, MPI_COMM_WORLD, &win), MPI_ERR_DISP);
    CHECK_ERROR(MPI_Win_create(NULL, 4, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &win), MPI_ERR_ARG);
    CHECK_ERROR(MPI_Win_create(values, 4, 1, MPI_INFO_NULL, MPI_COMM_NULL, &win), MPI_ERR_COMM);
    CHECK_ERROR(MPI_Win_allocate(4, 1, info, MPI_COMM_WORLD, &base, &win), MPI_ERR_INFO_VALUE);
    CHECK_ERROR(MPI_Win_allocate_shared(1 << 30, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win),
                MPI_ERR_NO_MEM);
    CHECK_ERROR(
        MPI_Win_allocate(rank == 1 ? 0x7FF00000 : 4, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win),
        MPI_ERR_NO_MEM);
    CHECK_ERROR(MPI_Win_fence(0, MPI_WIN_NULL), MPI_ERR_WIN);
    CHECK_ERROR(MPI_Win_fence(0, MPI_COMM_WORLD), MPI_ERR_WIN);
    MPI_Info_free(&info);
}

static void test_synchronisation(MPI_Win win, int other)
{
    int flag;
    CHECK_ERROR(PUT_INTS(1, other, 0, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_unlock(other, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_unlock_all(win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_flush(other, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_flush_all(win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_complete(win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_wait(win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_test(win, &flag), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_fence(1, win), MPI_ERR_ASSERT);
    CHECK_ERROR(MPI_Win_post(MPI_GROUP_NULL, 0, win), MPI_ERR_GROUP);
    CHECK_ERROR(MPI_Win_lock(0, other, 0, win), MPI_ERR_LOCKTYPE);
    CHECK_ERROR(MPI_Win_lock(MPI_LOCK_SHARED, rank_count, 0, win), MPI_ERR_RANK);

    MPI_Win_lock(MPI_LOCK_SHARED, other, 0, win);
    CHECK_ERROR(MPI_Win_lock(MPI_LOCK_SHARED, other, 0, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_lock_all(0, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_start(MPI_GROUP_EMPTY, 0, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_fence(0, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_free(&win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(PUT_INTS(1, rank, 0, win), MPI_ERR_RMA_SYNC);
    CHECK_ERROR(MPI_Win_unlock(other, win), MPI_SUCCESS);

    MPI_Request request;
    MPI_Win_fence(0, win);
    CHECK_ERROR(MPI_Rput(values, 1, MPI_INT, other, 0, 1, MPI_INT, win, &request),
                MPI_ERR_RMA_SYNC);
    CHECK_ERROR(PUT_INTS(1, other, 0, win), MPI_SUCCESS);
    CHECK_ERROR(MPI_Win_lock_all(0, win), MPI_ERR_RMA_SYNC);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
}

/* `win` has 16 bytes, with a displacement unit of 1. */
static void test_communication(MPI_Win win, int other)
{
    MPI_Datatype backwards;
    MPI_Type_vector(2, 1, -1, MPI_INT, &backwards);
    MPI_Type_commit(&backwards);
    MPI_Win_lock_all(0, win);
    CHECK_ERROR(PUT_INTS(4, other, 0, win), MPI_SUCCESS);
    CHECK_ERROR(PUT_INTS(4, other, 1, win), MPI_ERR_RMA_RANGE);
    CHECK_ERROR(PUT_INTS(1, other, -1, win), MPI_ERR_DISP);
    CHECK_ERROR(PUT_INTS(-1, other, 0, win), MPI_ERR_COUNT);
    CHECK_ERROR(PUT_INTS(1, rank_count, 0, win), MPI_ERR_RANK);
    CHECK_ERROR(PUT_INTS(1, MPI_PROC_NULL, 99, win), MPI_SUCCESS);
    CHECK_ERROR(MPI_Put(NULL, 1, MPI_INT, other, 0, 1, MPI_INT, win), MPI_ERR_BUFFER);
    CHECK_ERROR(MPI_Put(values, 2, MPI_INT, other, 0, 1, MPI_INT, win), MPI_ERR_TRUNCATE);
    CHECK_ERROR(MPI_Get(values, 1, MPI_INT, other, 0, 2, MPI_INT, win), MPI_ERR_TRUNCATE);
    CHECK_ERROR(MPI_Put(values, 2, MPI_INT, other, 3, 1, backwards, win), MPI_ERR_RMA_RANGE);
    CHECK_ERROR(MPI_Put(values, 2, MPI_INT, other, 4, 1, backwards, win), MPI_SUCCESS);
    CHECK_ERROR(MPI_Accumulate(values, 1, MPI_INT, other, 0, 1, MPI_INT, MPI_NO_OP, win),
                MPI_ERR_OP);
    CHECK_ERROR(MPI_Accumulate(values, 1, MPI_FLOAT, other, 0, 1, MPI_FLOAT, MPI_BOR, win),
                MPI_ERR_OP);
    CHECK_ERROR(MPI_Accumulate(values, 1, MPI_FLOAT, other, 0, 1, MPI_INT, MPI_SUM, win),
                MPI_ERR_TYPE);
    CHECK_ERROR(MPI_Fetch_and_op(values, values + 2, backwards, other, 4, MPI_SUM, win),
                MPI_ERR_TYPE);
    CHECK_ERROR(MPI_Compare_and_swap(values, values + 1, values + 2, MPI_FLOAT, other, 0, win),
                MPI_ERR_TYPE);
    CHECK_ERROR(MPI_Compare_and_swap(values, values + 1, values + 2, MPI_INT, other, 13, win),
                MPI_ERR_RMA_RANGE);
    CHECK_ERROR(MPI_Win_unlock_all(win), MPI_SUCCESS);
    MPI_Type_free(&backwards);

    MPI_Aint size;
    CHECK_ERROR(MPI_Win_attach(win, values, 4), MPI_ERR_RMA_FLAVOR);
    CHECK_ERROR(MPI_Win_shared_query(win, 0, &size, values, &size), MPI_ERR_RMA_FLAVOR);
}

static void test_dynamic_window(void)
{
    struct test_window window = create_window(DYNAMIC, 16);
    MPI_Win_set_errhandler(window.win, MPI_ERRORS_RETURN);
    CHECK_ERROR(MPI_Win_attach(window.win, window.base + 15, 4), MPI_ERR_RMA_ATTACH);
    CHECK_ERROR(MPI_Win_detach(window.win, window.base + 1), MPI_ERR_BASE);
    for (int target = 0; target < rank_count; target++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window.win);
        PUT_INTS(1, target, window.starts[target] + 13, window.win);
        CHECK_ERROR(MPI_Win_flush(target, window.win), MPI_ERR_RMA_RANGE);
        PUT_INTS(1, target, window.starts[target] + 12, window.win);
        CHECK_ERROR(MPI_Win_unlock(target, window.win), MPI_SUCCESS);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    CHECK_ERROR(MPI_Win_detach(window.win, window.base), MPI_SUCCESS);
    free_window(&window);
}

static MPI_Win handled_window;
static int handled_code;

static void record_error(MPI_Win *win, int *code, ...) /* NOLINT: the standard's signature */
{
    handled_window = *win;
    handled_code = *code;
}

static void test_error_handler(MPI_Win win)
{
    MPI_Errhandler handler;
    MPI_Win_get_errhandler(win, &handler);
    CHECK_EQUAL(handler, MPI_ERRORS_ARE_FATAL);
    MPI_Win_create_errhandler(record_error, &handler);
    MPI_Win_set_errhandler(win, handler);
    MPI_Errhandler_free(&handler);
    MPI_Win_call_errhandler(win, MPI_ERR_OTHER);
    CHECK(handled_window == win && handled_code == MPI_ERR_OTHER);
    MPI_Win_complete(win);
    CHECK_EQUAL(handled_code, MPI_ERR_RMA_SYNC);
}

static void make_mistake(const char *name, MPI_Win win, int other)
{
    MPI_Group group;
    MPI_Win_get_group(win, &group);
    if (strcmp(name, "range") == 0) {
        MPI_Win_fence(0, win);
        PUT_INTS(4, other, 4, win);
    } else if (strcmp(name, "locks") == 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win);
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Win_lock(MPI_LOCK_SHARED, other, 0, win);
    } else if (rank == 0) {
        MPI_Win_post(group, 0, win);
        MPI_Win_start(group, 0, win);
        PUT_INTS(1, other, 0, win);
    } else {
        MPI_Win_fence(0, win);
    }
}

int main(int argc, char **argv)
{
    initialise_mpi();
    int other = (rank + 1) % rank_count;
    struct test_window window = create_window(CREATED, sizeof values);
    if (argc > 1)
        make_mistake(argv[1], window.win, other);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    test_creation();
    test_error_handler(window.win);
    test_synchronisation(window.win, other);
    test_communication(window.win, other);
    test_dynamic_window();
    free_window(&window);
    MPI_Finalize();
    return 0;
}
