/* Error handlers, and the reporting of an error to one. */
#include "rcce/mpi/errors.h"

#include "rcce/mpi/comm/comm.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CREEK_HOT_PAGE struct creek_mpi creek_mpi;
struct errhandler creek_mpi_unset_errhandler = {.handle = MPI_ERRORS_ARE_FATAL};
static struct errhandler errors_are_fatal = {.handle = MPI_ERRORS_ARE_FATAL};
struct errhandler creek_mpi_errors_return = {.handle = MPI_ERRORS_RETURN};
static struct handles errhandlers;

void creek_mpi_init_errhandlers(void)
{
    creek_mpi_add_handle(&errhandlers, FIRST_ERRHANDLER, &errors_are_fatal);
    creek_mpi_add_handle(&errhandlers, FIRST_ERRHANDLER, &creek_mpi_errors_return);
}

void creek_mpi_release_errhandler(struct errhandler *errhandler)
{
    if (errhandler->function != NULL && --errhandler->references == 0) {
        creek_mpi_remove_handle(&errhandlers, FIRST_ERRHANDLER, errhandler->handle);
        free(errhandler);
    }
}

void creek_mpi_enter_call(const char *call)
{
    creek_core.call = call;
    creek_mpi.error_comm = NULL;
    if (creek_mpi.phase != RUNNING)
        creek_fatal("%s: called %s", creek_core.call,
                    creek_mpi.phase == BEFORE_INIT ? "before MPI_Init" : "after MPI_Finalize");
}

int creek_mpi_reject_handle(const char *call, int handle, int code, const char *kind)
{
    creek_mpi_enter_call(call);
    REQUIRE_HANDLE(false, handle, code, kind);
}

int creek_mpi_report_error(int code, const char *format, ...)
{
    const struct comm *comm = creek_mpi.error_comm;
    if (comm == NULL || comm->errhandler == &creek_mpi_unset_errhandler)
        comm = find_comm(MPI_COMM_WORLD);
    if (comm == NULL || comm->errhandler->handle == MPI_ERRORS_ARE_FATAL) {
        char cause[MPI_MAX_ERROR_STRING];
        va_list arguments;
        va_start(arguments, format);
        (void)vsniprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        const char *description = creek_mpi_get_error_string(code);
        if (description == NULL)
            description = creek_mpi_get_error_string(MPI_ERR_UNKNOWN);
        /* A predefined class is shown by its name, which precedes the colon. */
        size_t length = strcspn(description, code <= MPI_ERR_LASTCODE ? ":" : "");
        creek_fatal("%s: %s (%.*s)", creek_core.call, cause, (int)length, description);
    }
    if (comm->errhandler->function != NULL)
        CALL_BACK(comm->errhandler->function(&(MPI_Comm){comm->error_handle}, &(int){code}));
    return code;
}

int creek_mpi_return_string(const char *text, char *string, int *resultlen)
{
    REQUIRE_POINTER(string);
    RETURN_VALUE(resultlen, (int)(stpcpy(string, text != NULL ? text : "") - string));
}

#define FIND_ERRHANDLER(object, handle)                                                            \
    struct errhandler *const object = find_handle(&errhandlers, FIRST_ERRHANDLER, handle);         \
    REQUIRE_HANDLE((object) != NULL, handle, MPI_ERR_ARG, "error handler")

int creek_mpi_create_errhandler(enum object_kind kind, MPI_Comm_errhandler_function *function,
                                MPI_Errhandler *errhandler)
{
    REQUIRE_POINTER(function);
    REQUIRE_POINTER(errhandler);
    struct errhandler *created = creek_mpi_allocate(sizeof *created);
    *errhandler = creek_mpi_add_handle(&errhandlers, FIRST_ERRHANDLER, created);
    *created = (struct errhandler){*errhandler, 1, kind, function};
    return MPI_SUCCESS;
}

int creek_mpi_set_errhandler(struct comm *comm, enum object_kind kind, MPI_Errhandler errhandler)
{
    FIND_ERRHANDLER(handler, errhandler);
    REQUIRE(handler->function == NULL || handler->kind == kind, MPI_ERR_ARG,
            "errhandler was created for another kind of object");
    handler->references++;
    creek_mpi_release_errhandler(comm->errhandler);
    comm->errhandler = handler;
    return MPI_SUCCESS;
}

int creek_mpi_get_errhandler(const struct comm *comm, MPI_Errhandler *errhandler)
{
    REQUIRE_POINTER(errhandler);
    comm->errhandler->references++;
    *errhandler = comm->errhandler->handle;
    return MPI_SUCCESS;
}

int creek_mpi_call_errhandler(int errorcode)
{
    creek_mpi_report_error(errorcode, "the program reports error %d", errorcode);
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Comm_create_errhandler, MPI_Comm_errhandler_function *function,
         MPI_Errhandler *errhandler)
{
    ENTER();
    return creek_mpi_create_errhandler(COMM_OBJECT, function, errhandler);
}
MPI_SYNONYM(MPI_Errhandler_create, MPI_Comm_create_errhandler);

MPI_CALL(MPI_Comm_set_errhandler, MPI_Comm handle, MPI_Errhandler errhandler)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_set_errhandler(comm, COMM_OBJECT, errhandler);
}
MPI_SYNONYM(MPI_Errhandler_set, MPI_Comm_set_errhandler);

MPI_CALL(MPI_Comm_get_errhandler, MPI_Comm handle, MPI_Errhandler *errhandler)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_get_errhandler(comm, errhandler);
}
MPI_SYNONYM(MPI_Errhandler_get, MPI_Comm_get_errhandler);

MPI_CALL(MPI_Comm_call_errhandler, MPI_Comm handle, int errorcode)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_call_errhandler(errorcode);
}

MPI_CALL(MPI_Errhandler_free, MPI_Errhandler *errhandler)
{
    ENTER();
    REQUIRE_POINTER(errhandler);
    FIND_ERRHANDLER(handler, *errhandler);
    creek_mpi_release_errhandler(handler);
    *errhandler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}
