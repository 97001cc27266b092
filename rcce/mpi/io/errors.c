/* Files' error handlers, and the translation of errno values to error classes. */
#include "rcce/mpi/errors.h"
#include "rcce/mpi/io/file.h"

#include <errno.h>
#include <string.h>

struct comm creek_mpi_null_file_comm = {.errhandler = &creek_mpi_errors_return};

static int get_error_class(int error_number)
{
    switch (error_number) {
    case ENOENT:
        return MPI_ERR_NO_SUCH_FILE;
    case EEXIST:
        return MPI_ERR_FILE_EXISTS;
    case ENAMETOOLONG:
    case ENOTDIR:
    case EISDIR:
    case ELOOP:
        return MPI_ERR_BAD_FILE;
    case EACCES:
    case EPERM:
        return MPI_ERR_ACCESS;
    case ENOSPC:
        return MPI_ERR_NO_SPACE;
    case EDQUOT:
        return MPI_ERR_QUOTA;
    case EROFS:
        return MPI_ERR_READ_ONLY;
    case EBUSY:
        return MPI_ERR_FILE_IN_USE;
    default:
        return MPI_ERR_IO;
    }
}

int creek_mpi_check_errno(const char *path, int error_number)
{
    REQUIRE(error_number == 0, get_error_class(error_number), "%s: %s", path,
            strerror(error_number));
    return MPI_SUCCESS;
}

int creek_mpi_check_all_errnos(const struct comm *comm, const char *path, int error_number)
{
    int error_numbers[CREEK_MAX_CORES];
    creek_allgather(&comm->members, &error_number, error_numbers, sizeof error_number);
    for (int rank = 0; rank < comm->members.size; rank++)
        TRY(creek_mpi_check_errno(path, error_numbers[rank]));
    return MPI_SUCCESS;
}

int creek_mpi_check_same(const struct comm *comm, const char *name, MPI_Offset value)
{
    MPI_Offset values[CREEK_MAX_CORES];
    creek_allgather(&comm->members, &value, values, sizeof value);
    for (int rank = 1; rank < comm->members.size; rank++)
        REQUIRE(values[rank] == values[0], MPI_ERR_NOT_SAME, "%s differs between ranks 0 and %d",
                name, rank);
    return MPI_SUCCESS;
}

/* Enters `call`, for which `fh` may be MPI_FILE_NULL. Selects creek_mpi.error_comm. */
static int enter_file_or_null(const char *call, MPI_File fh)
{
    if (fh != MPI_FILE_NULL)
        return creek_mpi_enter_file(call, fh) != NULL ? MPI_SUCCESS : MPI_ERR_FILE;
    creek_mpi_enter_call(call);
    creek_mpi.error_comm = &creek_mpi_null_file_comm;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_File_create_errhandler, MPI_File_errhandler_function *function,
         MPI_Errhandler *errhandler)
{
    ENTER();
    return creek_mpi_create_errhandler(FILE_OBJECT, function, errhandler);
}

MPI_CALL(MPI_File_set_errhandler, MPI_File fh, MPI_Errhandler errhandler)
{
    TRY(enter_file_or_null(CALL_NAME, fh));
    return creek_mpi_set_errhandler(creek_mpi.error_comm, FILE_OBJECT, errhandler);
}

MPI_CALL(MPI_File_get_errhandler, MPI_File fh, MPI_Errhandler *errhandler)
{
    TRY(enter_file_or_null(CALL_NAME, fh));
    return creek_mpi_get_errhandler(creek_mpi.error_comm, errhandler);
}

MPI_CALL(MPI_File_call_errhandler, MPI_File fh, int errorcode)
{
    TRY(enter_file_or_null(CALL_NAME, fh));
    return creek_mpi_call_errhandler(errorcode);
}
