/* Conversions to and from Fortran's handles and statuses, which have the representations of C's. */
#include "rcce/mpi/call.h"

#include <string.h>

#define CONVERT_HANDLE(name)                                                                       \
    WEAK_ALIAS(name, P##name);                                                                     \
    int P##name(int handle)                                                                        \
    {                                                                                              \
        return handle;                                                                             \
    }

#define CONVERT_STATUS(name, from_type, to_type)                                                   \
    MPI_CALL(name, const from_type *from, typeof(to_type) *to)                                     \
    {                                                                                              \
        ENTER_ANY_TIME();                                                                          \
        REQUIRE(from != NULL && to != NULL, MPI_ERR_ARG, "a status is NULL or MPI_STATUS_IGNORE"); \
        memmove(to, from, sizeof(MPI_Status));                                                     \
        return MPI_SUCCESS;                                                                        \
    }

CONVERT_HANDLE(MPI_Comm_c2f)
CONVERT_HANDLE(MPI_Comm_f2c)
CONVERT_HANDLE(MPI_Group_c2f)
CONVERT_HANDLE(MPI_Group_f2c)
CONVERT_HANDLE(MPI_Type_c2f)
CONVERT_HANDLE(MPI_Type_f2c)
CONVERT_HANDLE(MPI_Op_c2f)
CONVERT_HANDLE(MPI_Op_f2c)
CONVERT_HANDLE(MPI_Request_c2f)
CONVERT_HANDLE(MPI_Request_f2c)
CONVERT_HANDLE(MPI_Errhandler_c2f)
CONVERT_HANDLE(MPI_Errhandler_f2c)
CONVERT_HANDLE(MPI_Info_c2f)
CONVERT_HANDLE(MPI_Info_f2c)
CONVERT_HANDLE(MPI_Message_c2f)
CONVERT_HANDLE(MPI_Message_f2c)
CONVERT_HANDLE(MPI_Win_c2f)
CONVERT_HANDLE(MPI_Win_f2c)
CONVERT_HANDLE(MPI_File_c2f)
CONVERT_HANDLE(MPI_File_f2c)

CONVERT_STATUS(MPI_Status_c2f, MPI_Status, MPI_Fint)
CONVERT_STATUS(MPI_Status_f2c, MPI_Fint, MPI_Status)
CONVERT_STATUS(MPI_Status_c2f08, MPI_Status, MPI_F08_status)
CONVERT_STATUS(MPI_Status_f082c, MPI_F08_status, MPI_Status)
CONVERT_STATUS(MPI_Status_f2f08, MPI_Fint, MPI_F08_status)
CONVERT_STATUS(MPI_Status_f082f, MPI_F08_status, MPI_Fint)
