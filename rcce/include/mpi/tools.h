/* Part of <mpi.h>: the tool information interface. */
#ifndef CREEKBED_MPI_TOOLS_H
#define CREEKBED_MPI_TOOLS_H

typedef int MPI_T_enum;
typedef int MPI_T_cvar_handle;
typedef int MPI_T_pvar_handle;
typedef int MPI_T_pvar_session;

#define MPI_T_ENUM_NULL         0
#define MPI_T_CVAR_HANDLE_NULL  0
#define MPI_T_PVAR_HANDLE_NULL  0
#define MPI_T_PVAR_SESSION_NULL 0
#define MPI_T_PVAR_ALL_HANDLES  (-1)

#define MPI_T_ERR_MEMORY            58
#define MPI_T_ERR_NOT_INITIALIZED   59
#define MPI_T_ERR_CANNOT_INIT       60
#define MPI_T_ERR_INVALID           61
#define MPI_T_ERR_INVALID_INDEX     62
#define MPI_T_ERR_INVALID_ITEM      63
#define MPI_T_ERR_INVALID_HANDLE    64
#define MPI_T_ERR_INVALID_NAME      65
#define MPI_T_ERR_OUT_OF_HANDLES    66
#define MPI_T_ERR_OUT_OF_SESSIONS   67
#define MPI_T_ERR_INVALID_SESSION   68
#define MPI_T_ERR_CVAR_SET_NOT_NOW  69
#define MPI_T_ERR_CVAR_SET_NEVER    70
#define MPI_T_ERR_PVAR_NO_STARTSTOP 71
#define MPI_T_ERR_PVAR_NO_WRITE     72
#define MPI_T_ERR_PVAR_NO_ATOMIC    73

#define MPI_T_VERBOSITY_USER_BASIC    0
#define MPI_T_VERBOSITY_USER_DETAIL   1
#define MPI_T_VERBOSITY_USER_ALL      2
#define MPI_T_VERBOSITY_TUNER_BASIC   3
#define MPI_T_VERBOSITY_TUNER_DETAIL  4
#define MPI_T_VERBOSITY_TUNER_ALL     5
#define MPI_T_VERBOSITY_MPIDEV_BASIC  6
#define MPI_T_VERBOSITY_MPIDEV_DETAIL 7
#define MPI_T_VERBOSITY_MPIDEV_ALL    8

#define MPI_T_BIND_NO_OBJECT      0
#define MPI_T_BIND_MPI_COMM       1
#define MPI_T_BIND_MPI_DATATYPE   2
#define MPI_T_BIND_MPI_ERRHANDLER 3
#define MPI_T_BIND_MPI_FILE       4
#define MPI_T_BIND_MPI_GROUP      5
#define MPI_T_BIND_MPI_OP         6
#define MPI_T_BIND_MPI_REQUEST    7
#define MPI_T_BIND_MPI_WIN        8
#define MPI_T_BIND_MPI_MESSAGE    9
#define MPI_T_BIND_MPI_INFO       10

#define MPI_T_SCOPE_CONSTANT 0
#define MPI_T_SCOPE_READONLY 1
#define MPI_T_SCOPE_LOCAL    2
#define MPI_T_SCOPE_GROUP    3
#define MPI_T_SCOPE_GROUP_EQ 4
#define MPI_T_SCOPE_ALL      5
#define MPI_T_SCOPE_ALL_EQ   6

#define MPI_T_PVAR_CLASS_STATE         0
#define MPI_T_PVAR_CLASS_LEVEL         1
#define MPI_T_PVAR_CLASS_SIZE          2
#define MPI_T_PVAR_CLASS_PERCENTAGE    3
#define MPI_T_PVAR_CLASS_HIGHWATERMARK 4
#define MPI_T_PVAR_CLASS_LOWWATERMARK  5
#define MPI_T_PVAR_CLASS_COUNTER       6
#define MPI_T_PVAR_CLASS_AGGREGATE     7
#define MPI_T_PVAR_CLASS_TIMER         8
#define MPI_T_PVAR_CLASS_GENERIC       9

CREEK_MPI(MPI_T_init_thread, (int required, int *provided));
CREEK_MPI(MPI_T_finalize, (void));
CREEK_MPI(MPI_T_pvar_session_create, (MPI_T_pvar_session * session));
CREEK_MPI(MPI_T_pvar_session_free, (MPI_T_pvar_session * session));
CREEK_MPI(MPI_T_category_changed, (int *stamp));
CREEK_MPI(MPI_T_category_get_categories, (int cat_index, int len, int indices[]));
CREEK_MPI(MPI_T_category_get_cvars, (int cat_index, int len, int indices[]));
CREEK_MPI(MPI_T_category_get_index, (const char *name, int *cat_index));
CREEK_MPI(MPI_T_category_get_info,
          (int cat_index, char *name, int *name_len, char *desc, int *desc_len, int *num_cvars,
           int *num_pvars, int *num_categories));
CREEK_MPI(MPI_T_category_get_num, (int *num_cat));
CREEK_MPI(MPI_T_category_get_pvars, (int cat_index, int len, int indices[]));
CREEK_MPI(MPI_T_cvar_get_index, (const char *name, int *cvar_index));
CREEK_MPI(MPI_T_cvar_get_info,
          (int cvar_index, char *name, int *name_len, int *verbosity, MPI_Datatype *datatype,
           MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind, int *scope));
CREEK_MPI(MPI_T_cvar_get_num, (int *num_cvar));
CREEK_MPI(MPI_T_cvar_handle_alloc,
          (int cvar_index, void *obj_handle, MPI_T_cvar_handle *handle, int *count));
CREEK_MPI(MPI_T_cvar_handle_free, (MPI_T_cvar_handle * handle));
CREEK_MPI(MPI_T_cvar_read, (MPI_T_cvar_handle handle, void *buf));
CREEK_MPI(MPI_T_cvar_write, (MPI_T_cvar_handle handle, const void *buf));
CREEK_MPI(MPI_T_enum_get_info, (MPI_T_enum enumtype, int *num, char *name, int *name_len));
CREEK_MPI(MPI_T_enum_get_item,
          (MPI_T_enum enumtype, int index, int *value, char *name, int *name_len));
CREEK_MPI(MPI_T_pvar_get_index, (const char *name, int var_class, int *pvar_index));
CREEK_MPI(MPI_T_pvar_get_info,
          (int pvar_index, char *name, int *name_len, int *verbosity, int *var_class,
           MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind,
           int *readonly, int *continuous, int *atomic));
CREEK_MPI(MPI_T_pvar_get_num, (int *num_pvar));
CREEK_MPI(MPI_T_pvar_handle_alloc, (MPI_T_pvar_session session, int pvar_index, void *obj_handle,
                                    MPI_T_pvar_handle *handle, int *count));
CREEK_MPI(MPI_T_pvar_handle_free, (MPI_T_pvar_session session, MPI_T_pvar_handle *handle));
CREEK_MPI(MPI_T_pvar_read, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf));
CREEK_MPI(MPI_T_pvar_readreset, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *buf));
CREEK_MPI(MPI_T_pvar_reset, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
CREEK_MPI(MPI_T_pvar_start, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
CREEK_MPI(MPI_T_pvar_stop, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
CREEK_MPI(MPI_T_pvar_write,
          (MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *buf));

#endif
