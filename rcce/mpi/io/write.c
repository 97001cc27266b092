/* The calls that write a file. Each is one combination of positioning and completion. */
#include "rcce/mpi/io/access.h"

MPI_CALL(MPI_File_write_at, MPI_File fh, MPI_Offset offset, const void *buf, int count,
         MPI_Datatype datatype, MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(WRITE, EXPLICIT_OFFSET, offset), status);
}

MPI_CALL(MPI_File_iwrite_at, MPI_File fh, MPI_Offset offset, const void *buf, int count,
         MPI_Datatype datatype, MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(WRITE, EXPLICIT_OFFSET, offset), request);
}

MPI_CALL(MPI_File_write_at_all, MPI_File fh, MPI_Offset offset, const void *buf, int count,
         MPI_Datatype datatype, MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(WRITE, EXPLICIT_OFFSET, offset), status);
}

MPI_CALL(MPI_File_iwrite_at_all, MPI_File fh, MPI_Offset offset, const void *buf, int count,
         MPI_Datatype datatype, MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(WRITE, EXPLICIT_OFFSET, offset), request);
}

MPI_CALL(MPI_File_write_at_all_begin, MPI_File fh, MPI_Offset offset, const void *buf, int count,
         MPI_Datatype datatype)
{
    return creek_mpi_begin_split_access(ACCESS(WRITE, EXPLICIT_OFFSET, offset));
}

MPI_CALL(MPI_File_write_at_all_end, MPI_File fh, const void *, MPI_Status *status)
{
    return creek_mpi_end_split_access(CALL_NAME, fh, WRITE, EXPLICIT_OFFSET, status);
}

MPI_CALL(MPI_File_write, MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(WRITE, INDIVIDUAL_POINTER, 0), status);
}

MPI_CALL(MPI_File_iwrite, MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
         MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(WRITE, INDIVIDUAL_POINTER, 0), request);
}

MPI_CALL(MPI_File_write_all, MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(WRITE, INDIVIDUAL_POINTER, 0), status);
}

MPI_CALL(MPI_File_iwrite_all, MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
         MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(WRITE, INDIVIDUAL_POINTER, 0), request);
}

MPI_CALL(MPI_File_write_all_begin, MPI_File fh, const void *buf, int count, MPI_Datatype datatype)
{
    return creek_mpi_begin_split_access(ACCESS(WRITE, INDIVIDUAL_POINTER, 0));
}

MPI_CALL(MPI_File_write_all_end, MPI_File fh, const void *, MPI_Status *status)
{
    return creek_mpi_end_split_access(CALL_NAME, fh, WRITE, INDIVIDUAL_POINTER, status);
}

MPI_CALL(MPI_File_write_shared, MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(WRITE, SHARED_POINTER, 0), status);
}

MPI_CALL(MPI_File_iwrite_shared, MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
         MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(WRITE, SHARED_POINTER, 0), request);
}

MPI_CALL(MPI_File_write_ordered, MPI_File fh, const void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(WRITE, RANK_ORDER, 0), status);
}

MPI_CALL(MPI_File_write_ordered_begin, MPI_File fh, const void *buf, int count,
         MPI_Datatype datatype)
{
    return creek_mpi_begin_split_access(ACCESS(WRITE, RANK_ORDER, 0));
}

MPI_CALL(MPI_File_write_ordered_end, MPI_File fh, const void *, MPI_Status *status)
{
    return creek_mpi_end_split_access(CALL_NAME, fh, WRITE, RANK_ORDER, status);
}
