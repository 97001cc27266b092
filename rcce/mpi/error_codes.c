/* Error classes, codes and strings. Each predefined code is its own class. */
#include "rcce/mpi/errors.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_USER_CODE (MPI_ERR_LASTCODE + 1)

#define CLASS(code, description) [code] = #code ": " description

static const char *const descriptions[] = {
    CLASS(MPI_SUCCESS, "no error"),
    CLASS(MPI_ERR_BUFFER, "invalid buffer"),
    CLASS(MPI_ERR_COUNT, "invalid count"),
    CLASS(MPI_ERR_TYPE, "invalid datatype"),
    CLASS(MPI_ERR_TAG, "invalid tag"),
    CLASS(MPI_ERR_COMM, "invalid communicator"),
    CLASS(MPI_ERR_RANK, "invalid rank"),
    CLASS(MPI_ERR_REQUEST, "invalid request"),
    CLASS(MPI_ERR_ROOT, "invalid root"),
    CLASS(MPI_ERR_GROUP, "invalid group"),
    CLASS(MPI_ERR_OP, "invalid operation"),
    CLASS(MPI_ERR_TOPOLOGY, "invalid topology"),
    CLASS(MPI_ERR_DIMS, "invalid dimensions"),
    CLASS(MPI_ERR_ARG, "invalid argument"),
    CLASS(MPI_ERR_UNKNOWN, "unknown error"),
    CLASS(MPI_ERR_TRUNCATE, "message truncated"),
    CLASS(MPI_ERR_OTHER, "other error"),
    CLASS(MPI_ERR_INTERN, "internal error"),
    CLASS(MPI_ERR_IN_STATUS, "the error is in a status"),
    CLASS(MPI_ERR_PENDING, "request still pending"),
    CLASS(MPI_ERR_KEYVAL, "invalid attribute key"),
    CLASS(MPI_ERR_NO_MEM, "out of memory"),
    CLASS(MPI_ERR_BASE, "invalid base address"),
    CLASS(MPI_ERR_INFO, "invalid info object"),
    CLASS(MPI_ERR_INFO_KEY, "invalid info key"),
    CLASS(MPI_ERR_INFO_VALUE, "invalid info value"),
    CLASS(MPI_ERR_INFO_NOKEY, "no such info key"),
    CLASS(MPI_ERR_WIN, "invalid window"),
    CLASS(MPI_ERR_SIZE, "invalid size"),
    CLASS(MPI_ERR_DISP, "invalid displacement"),
    CLASS(MPI_ERR_LOCKTYPE, "invalid lock type"),
    CLASS(MPI_ERR_ASSERT, "invalid assertion"),
    CLASS(MPI_ERR_RMA_CONFLICT, "conflicting accesses to a window"),
    CLASS(MPI_ERR_RMA_SYNC, "wrong synchronisation of one-sided calls"),
    CLASS(MPI_ERR_RMA_RANGE, "target memory outside the window"),
    CLASS(MPI_ERR_RMA_ATTACH, "memory cannot be attached"),
    CLASS(MPI_ERR_RMA_SHARED, "memory cannot be shared"),
    CLASS(MPI_ERR_RMA_FLAVOR, "wrong window flavor"),
    CLASS(MPI_ERR_FILE, "invalid file handle"),
    CLASS(MPI_ERR_NOT_SAME, "collective argument differs between ranks"),
    CLASS(MPI_ERR_AMODE, "invalid access mode"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "unsupported data representation"),
    CLASS(MPI_ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    CLASS(MPI_ERR_NO_SUCH_FILE, "no such file"),
    CLASS(MPI_ERR_FILE_EXISTS, "file exists"),
    CLASS(MPI_ERR_BAD_FILE, "invalid file name"),
    CLASS(MPI_ERR_ACCESS, "permission denied"),
    CLASS(MPI_ERR_NO_SPACE, "no space left"),
    CLASS(MPI_ERR_QUOTA, "quota exceeded"),
    CLASS(MPI_ERR_READ_ONLY, "read-only file or file system"),
    CLASS(MPI_ERR_FILE_IN_USE, "file in use"),
    CLASS(MPI_ERR_DUP_DATAREP, "data representation already registered"),
    CLASS(MPI_ERR_CONVERSION, "data conversion failed"),
    CLASS(MPI_ERR_IO, "input/output error"),
    CLASS(MPI_ERR_SPAWN, "cannot spawn processes"),
    CLASS(MPI_ERR_PORT, "invalid port name"),
    CLASS(MPI_ERR_SERVICE, "invalid service name"),
    CLASS(MPI_ERR_NAME, "service name not published"),
    CLASS(MPI_T_ERR_MEMORY, "out of memory"),
    CLASS(MPI_T_ERR_NOT_INITIALIZED, "tool interface not initialised"),
    CLASS(MPI_T_ERR_CANNOT_INIT, "tool interface cannot be initialised"),
    CLASS(MPI_T_ERR_INVALID, "invalid argument"),
    CLASS(MPI_T_ERR_INVALID_INDEX, "invalid index"),
    CLASS(MPI_T_ERR_INVALID_ITEM, "invalid item index"),
    CLASS(MPI_T_ERR_INVALID_HANDLE, "invalid handle"),
    CLASS(MPI_T_ERR_INVALID_NAME, "invalid name"),
    CLASS(MPI_T_ERR_OUT_OF_HANDLES, "no more handles"),
    CLASS(MPI_T_ERR_OUT_OF_SESSIONS, "no more sessions"),
    CLASS(MPI_T_ERR_INVALID_SESSION, "invalid session"),
    CLASS(MPI_T_ERR_CVAR_SET_NOT_NOW, "variable cannot be set now"),
    CLASS(MPI_T_ERR_CVAR_SET_NEVER, "variable cannot be set"),
    CLASS(MPI_T_ERR_PVAR_NO_STARTSTOP, "variable cannot be started or stopped"),
    CLASS(MPI_T_ERR_PVAR_NO_WRITE, "variable cannot be written or reset"),
    CLASS(MPI_T_ERR_PVAR_NO_ATOMIC, "variable cannot be read and reset atomically"),
    CLASS(MPI_ERR_LASTCODE, "last error code"),
};

struct user_code {
    int error_class;
    char *description;
};

static struct handles user_codes;
int creek_mpi_last_used_code = MPI_ERR_LASTCODE;

static struct user_code *find_user_code(int code)
{
    return find_handle(&user_codes, FIRST_USER_CODE, code);
}

const char *creek_mpi_get_error_string(int code)
{
    if ((unsigned)code <= MPI_ERR_LASTCODE)
        return descriptions[code];
    const struct user_code *user_code = find_user_code(code);
    return user_code != NULL ? user_code->description : NULL;
}

static int get_class(int code)
{
    return code <= MPI_ERR_LASTCODE ? code : find_user_code(code)->error_class;
}

#define REQUIRE_ERROR_CODE(code)                                                                   \
    REQUIRE(creek_mpi_get_error_string(code) != NULL, MPI_ERR_ARG, "%s is %d, not an error code",  \
            #code, code)

MPI_CALL(MPI_Error_class, int errorcode, int *errorclass)
{
    ENTER_ANY_TIME();
    REQUIRE_ERROR_CODE(errorcode);
    RETURN_VALUE(errorclass, get_class(errorcode));
}

MPI_CALL(MPI_Error_string, int errorcode, char *string, int *resultlen)
{
    ENTER_ANY_TIME();
    REQUIRE_ERROR_CODE(errorcode);
    return creek_mpi_return_string(creek_mpi_get_error_string(errorcode), string, resultlen);
}

/* Returns the next unused code, registered as a member of `error_class`. */
static int add_code(int error_class)
{
    struct user_code code = {error_class, creek_mpi_duplicate("", 1)};
    creek_mpi_last_used_code =
        creek_mpi_add_handle(&user_codes, FIRST_USER_CODE, creek_mpi_duplicate(&code, sizeof code));
    return creek_mpi_last_used_code;
}

MPI_CALL(MPI_Add_error_class, int *errorclass)
{
    ENTER();
    RETURN_VALUE(errorclass, add_code(creek_mpi_last_used_code + 1));
}

MPI_CALL(MPI_Add_error_code, int errorclass, int *errorcode)
{
    ENTER();
    REQUIRE_ERROR_CODE(errorclass);
    REQUIRE(get_class(errorclass) == errorclass, MPI_ERR_ARG,
            "errorclass is %d, a code but not a class", errorclass);
    RETURN_VALUE(errorcode, add_code(errorclass));
}

MPI_CALL(MPI_Add_error_string, int errorcode, const char *string)
{
    ENTER();
    struct user_code *code = find_user_code(errorcode);
    REQUIRE(code != NULL, MPI_ERR_ARG, "errorcode is %d, not a user-defined code", errorcode);
    REQUIRE_POINTER(string);
    REQUIRE(strlen(string) < MPI_MAX_ERROR_STRING, MPI_ERR_ARG,
            "string is longer than %d characters", MPI_MAX_ERROR_STRING - 1);
    free(code->description);
    code->description = creek_mpi_duplicate(string, strlen(string) + 1);
    return MPI_SUCCESS;
}
