/* The tool information interface, with no variables or categories. Its calls return their errors
 * and invoke no handler. */
#include "rcce/mpi/call.h"

#include <sys/param.h>

static int init_count;
static struct handles sessions;

#define REQUIRE_OR_RETURN(condition, code) TRY((condition) ? MPI_SUCCESS : (code))
#define ENTER_TOOL_CALL() REQUIRE_OR_RETURN(init_count > 0, MPI_T_ERR_NOT_INITIALIZED)

MPI_CALL(MPI_T_init_thread, int required, int *provided)
{
    REQUIRE_OR_RETURN(provided != NULL, MPI_T_ERR_INVALID);
    *provided = MIN(required, MPI_THREAD_SERIALIZED);
    init_count++;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_T_finalize, void)
{
    ENTER_TOOL_CALL();
    init_count--;
    return MPI_SUCCESS;
}

static bool is_session(MPI_T_pvar_session session)
{
    return find_handle(&sessions, FIRST_SESSION, session) != NULL;
}

MPI_CALL(MPI_T_pvar_session_create, MPI_T_pvar_session *session)
{
    ENTER_TOOL_CALL();
    REQUIRE_OR_RETURN(session != NULL, MPI_T_ERR_INVALID);
    *session = creek_mpi_add_handle(&sessions, FIRST_SESSION, &sessions); /* it has no state */
    return MPI_SUCCESS;
}

MPI_CALL(MPI_T_pvar_session_free, MPI_T_pvar_session *session)
{
    ENTER_TOOL_CALL();
    REQUIRE_OR_RETURN(session != NULL && is_session(*session), MPI_T_ERR_INVALID_SESSION);
    creek_mpi_remove_handle(&sessions, FIRST_SESSION, *session);
    *session = MPI_T_PVAR_SESSION_NULL;
    return MPI_SUCCESS;
}

static int return_zero(int *result)
{
    REQUIRE_OR_RETURN(result != NULL, MPI_T_ERR_INVALID);
    *result = 0;
    return MPI_SUCCESS;
}

/* Only the empty set of all handles can be started, stopped or reset. */
static int check_handles(MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    REQUIRE_OR_RETURN(is_session(session), MPI_T_ERR_INVALID_SESSION);
    return handle == MPI_T_PVAR_ALL_HANDLES ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE;
}

#define TOOL_CALL(name, result, ...)                                                               \
    MPI_CALL(name, __VA_ARGS__)                                                                    \
    {                                                                                              \
        ENTER_TOOL_CALL();                                                                         \
        return result;                                                                             \
    }

TOOL_CALL(MPI_T_cvar_get_num, return_zero(num_cvar), int *num_cvar)
TOOL_CALL(MPI_T_pvar_get_num, return_zero(num_pvar), int *num_pvar)
TOOL_CALL(MPI_T_category_get_num, return_zero(num_cat), int *num_cat)
TOOL_CALL(MPI_T_category_changed, return_zero(stamp), int *stamp)
TOOL_CALL(MPI_T_enum_get_info, MPI_T_ERR_INVALID_HANDLE, MPI_T_enum, int *, char *, int *)
TOOL_CALL(MPI_T_enum_get_item, MPI_T_ERR_INVALID_HANDLE, MPI_T_enum, int, int *, char *, int *)
TOOL_CALL(MPI_T_cvar_get_info, MPI_T_ERR_INVALID_INDEX, int, char *, int *, int *, MPI_Datatype *,
          MPI_T_enum *, char *, int *, int *, int *)
TOOL_CALL(MPI_T_cvar_get_index, MPI_T_ERR_INVALID_NAME, const char *, int *)
TOOL_CALL(MPI_T_cvar_handle_alloc, MPI_T_ERR_INVALID_INDEX, int, void *, MPI_T_cvar_handle *, int *)
TOOL_CALL(MPI_T_cvar_handle_free, MPI_T_ERR_INVALID_HANDLE, MPI_T_cvar_handle *)
TOOL_CALL(MPI_T_cvar_read, MPI_T_ERR_INVALID_HANDLE, MPI_T_cvar_handle, void *)
TOOL_CALL(MPI_T_cvar_write, MPI_T_ERR_INVALID_HANDLE, MPI_T_cvar_handle, const void *)
TOOL_CALL(MPI_T_pvar_get_info, MPI_T_ERR_INVALID_INDEX, int, char *, int *, int *, int *,
          MPI_Datatype *, MPI_T_enum *, char *, int *, int *, int *, int *, int *)
TOOL_CALL(MPI_T_pvar_get_index, MPI_T_ERR_INVALID_NAME, const char *, int, int *)
TOOL_CALL(MPI_T_pvar_handle_alloc, MPI_T_ERR_INVALID_INDEX, MPI_T_pvar_session, int, void *,
          MPI_T_pvar_handle *, int *)
TOOL_CALL(MPI_T_pvar_handle_free, MPI_T_ERR_INVALID_HANDLE, MPI_T_pvar_session, MPI_T_pvar_handle *)
TOOL_CALL(MPI_T_pvar_read, MPI_T_ERR_INVALID_HANDLE, MPI_T_pvar_session, MPI_T_pvar_handle, void *)
TOOL_CALL(MPI_T_pvar_write, MPI_T_ERR_INVALID_HANDLE, MPI_T_pvar_session, MPI_T_pvar_handle,
          const void *)
TOOL_CALL(MPI_T_pvar_readreset, MPI_T_ERR_INVALID_HANDLE, MPI_T_pvar_session, MPI_T_pvar_handle,
          void *)
TOOL_CALL(MPI_T_category_get_info, MPI_T_ERR_INVALID_INDEX, int, char *, int *, char *, int *,
          int *, int *, int *)
TOOL_CALL(MPI_T_category_get_index, MPI_T_ERR_INVALID_NAME, const char *, int *)
TOOL_CALL(MPI_T_category_get_cvars, MPI_T_ERR_INVALID_INDEX, int, int, int[])
TOOL_CALL(MPI_T_category_get_pvars, MPI_T_ERR_INVALID_INDEX, int, int, int[])
TOOL_CALL(MPI_T_category_get_categories, MPI_T_ERR_INVALID_INDEX, int, int, int[])
TOOL_CALL(MPI_T_pvar_start, check_handles(session, handle), MPI_T_pvar_session session,
          MPI_T_pvar_handle handle)
TOOL_CALL(MPI_T_pvar_stop, check_handles(session, handle), MPI_T_pvar_session session,
          MPI_T_pvar_handle handle)
TOOL_CALL(MPI_T_pvar_reset, check_handles(session, handle), MPI_T_pvar_session session,
          MPI_T_pvar_handle handle)
