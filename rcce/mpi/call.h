/* What every MPI call has in common: its two names, its entry and its checks.
 *
 * An error is reported once, where it is found, to the handler of the communicator that the call
 * named, or else MPI_COMM_WORLD's. From there its code only travels up, through TRY. */
#ifndef RCCE_MPI_CALL_H
#define RCCE_MPI_CALL_H

#include "libc_glue/host/host.h"
#include "rcce/mpi/handles.h"
#include "rcce/transport/transport.h"

enum phase { BEFORE_INIT, RUNNING, FINALIZED };

/* All in one cache line, which every call reads. */
struct creek_mpi {
    struct comm *error_comm; /* whose handler takes this call's errors; NULL for MPI_COMM_WORLD */
    enum phase phase;
    struct handles comms; /* empty unless running */
} __attribute__((aligned(CREEK_LINE_BYTES)));

extern struct creek_mpi creek_mpi;

#define WEAK_ALIAS(name, target) typeof(name)(name) __attribute__((weak, alias(#target)))

/* The padding that rccerun -trace patches. Only public calls have it, to keep the rest small. */
#define TRACEABLE __attribute__((patchable_function_entry(7, 5)))

/* Defines the PMPI_ function, with `name` as its weak alias. */
#define MPI_CALL(name, ...)                                                                        \
    WEAK_ALIAS(name, P##name);                                                                     \
    TRACEABLE int P##name(__VA_ARGS__)

/* A second name for a call defined in the same file. */
#define MPI_SYNONYM(name, original)                                                                \
    WEAK_ALIAS(name, P##original);                                                                 \
    WEAK_ALIAS(P##name, P##original)

/* Every call begins with an ENTER macro, which names it, less its P, for the reports of errors and
 * deadlocks. */
#define CALL_NAME        (&__func__[1])
#define ENTER_ANY_TIME() (creek_core.call = CALL_NAME, creek_mpi.error_comm = NULL)
#define ENTER()          creek_mpi_enter_call(CALL_NAME)

/* Ends the run before MPI_Init and after MPI_Finalize, when there are no error handlers. */
void creek_mpi_enter_call(const char *call);

/* Enters `call`, and reports `code` for `handle`, which names no object of `kind`. */
[[gnu::cold]] int creek_mpi_reject_handle(const char *call, int handle, int code, const char *kind);

/* Calls the error handler, and returns `code` if that returns. */
int creek_mpi_report_error(int code, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

#define FAIL(code, ...) (creek_mpi_report_error(code, __VA_ARGS__), (code))

#define REQUIRE(condition, code, ...)                                                              \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return FAIL(code, __VA_ARGS__);                                                        \
    } while (0)

#define REQUIRE_POINTER(pointer) REQUIRE((pointer) != NULL, MPI_ERR_ARG, "%s is NULL", #pointer)

#define REQUIRE_ARRAY(array, length)                                                               \
    REQUIRE((array) != NULL || (length) == 0, MPI_ERR_ARG, "%s is NULL", #array)

#define REQUIRE_NOT_NEGATIVE(number, code)                                                         \
    REQUIRE((number) >= 0, code, "%s is negative: %d", #number, (int)(number))

#define REQUIRE_RANK(rank, size, code)                                                             \
    REQUIRE((unsigned)(rank) < (unsigned)(size), code, "%s is %d, in a group of %d", #rank, rank,  \
            size)

#define REQUIRE_HANDLE(valid, handle, code, kind)                                                  \
    REQUIRE(valid, code, (handle) == 0 ? "null %s" : "freed or invalid %s", kind)

#define TRY(call)                                                                                  \
    do {                                                                                           \
        int failure = (call);                                                                      \
        if (failure != MPI_SUCCESS)                                                                \
            return failure;                                                                        \
    } while (0)

/* Ends a call that has one result. */
#define RETURN_VALUE(pointer, value)                                                               \
    do {                                                                                           \
        REQUIRE_POINTER(pointer);                                                                  \
        *(pointer) = (value);                                                                      \
        return MPI_SUCCESS;                                                                        \
    } while (0)

/* Runs a function of the program's, which may make MPI calls of its own. */
#define CALL_BACK(statement)                                                                       \
    do {                                                                                           \
        const char *outer_call = creek_core.call;                                                  \
        struct comm *outer_error_comm = creek_mpi.error_comm;                                      \
        statement;                                                                                 \
        creek_core.call = outer_call;                                                              \
        creek_mpi.error_comm = outer_error_comm;                                                   \
    } while (0)

/* Copies `text` (NULL is empty) to `string`, which has the size that mpi.h states for its kind. */
int creek_mpi_return_string(const char *text, char *string, int *resultlen);

#endif
