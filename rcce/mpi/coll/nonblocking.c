/* The entry points of the non-blocking collectives, and of MPI 4's persistent ones. */
#include "rcce/mpi/coll/task.h"
#include "rcce/mpi/info.h"

static void complete_request(void *argument, int error)
{
    creek_mpi_complete_request(argument, error);
}

static void store_error(void *argument, int error)
{
    *(int *)argument = error;
}

CREEK_HOT_CODE static int start_nonblocking(struct task *task, MPI_Request *request)
{
    REQUIRE_POINTER(request);
    struct comm *comm = task->call.comm;
    int error = MPI_ERR_PENDING;
    creek_mpi_create_task(task, false);
    creek_mpi_start_task(task, store_error, &error);
    struct request *created;
    if (error == MPI_SUCCESS) {
        created = creek_mpi_create_complete_request(comm);
    } else if (error == MPI_ERR_PENDING) {
        task->callback = complete_request;
        task->argument = created = creek_mpi_create_request(comm, NULL, NULL);
    } else {
        creek_mpi_complete_request(created = creek_mpi_create_request(comm, NULL, NULL), error);
    }
    *request = created->handle;
    return MPI_SUCCESS;
}

CREEK_HOT_CODE static int start_persistent(struct request *request)
{
    creek_mpi_start_task(request->state, complete_request, request);
    return MPI_SUCCESS;
}

static int release_persistent(struct request *request)
{
    creek_mpi_destroy_task(request->state);
    return MPI_SUCCESS;
}

static int create_persistent(struct task *task, MPI_Info info, MPI_Request *request)
{
    static const struct request_operations operations = {.start = start_persistent,
                                                         .release = release_persistent};
    TRY(creek_mpi_check_hints(info));
    REQUIRE_POINTER(request);
    creek_mpi_create_task(task, true);
    *request = creek_mpi_create_request(task->call.comm, &operations, task)->handle;
    return MPI_SUCCESS;
}

#define CHECK_INTO_TASK(check)                                                                     \
    ENTER_COMM(comm, handle);                                                                      \
    struct task *task = creek_mpi_peek_task(comm);                                                 \
    struct collective *call = &task->call;                                                         \
    TRY(check)

#define COLLECTIVE(blocking, nonblocking, persistent, parameters, check)                           \
    MPI_CALL(nonblocking, LEADING parameters MPI_Comm handle, MPI_Request *request)                \
    {                                                                                              \
        CHECK_INTO_TASK(check);                                                                    \
        return start_nonblocking(task, request);                                                   \
    }                                                                                              \
    MPI_CALL(persistent, LEADING parameters MPI_Comm handle, MPI_Info info, MPI_Request *request)  \
    {                                                                                              \
        CHECK_INTO_TASK(check);                                                                    \
        return create_persistent(task, info, request);                                             \
    }
#include "rcce/mpi/coll/calls.h"
