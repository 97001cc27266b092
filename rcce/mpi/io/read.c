/* The calls that read a file. Each is one combination of positioning and completion. */
#include "rcce/mpi/io/access.h"

MPI_CALL(MPI_File_read_at, MPI_File fh, MPI_Offset offset, void *buf, int count,
         MPI_Datatype datatype, MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(READ, EXPLICIT_OFFSET, offset), status);
}

MPI_CALL(MPI_File_iread_at, MPI_File fh, MPI_Offset offset, void *buf, int count,
         MPI_Datatype datatype, MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(READ, EXPLICIT_OFFSET, offset), request);
}

MPI_CALL(MPI_File_read_at_all, MPI_File fh, MPI_Offset offset, void *buf, int count,
         MPI_Datatype datatype, MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(READ, EXPLICIT_OFFSET, offset), status);
}

MPI_CALL(MPI_File_iread_at_all, MPI_File fh, MPI_Offset offset, void *buf, int count,
         MPI_Datatype datatype, MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(READ, EXPLICIT_OFFSET, offset), request);
}

MPI_CALL(MPI_File_read_at_all_begin, MPI_File fh, MPI_Offset offset, void *buf, int count,
         MPI_Datatype datatype)
{
    return creek_mpi_begin_split_access(ACCESS(READ, EXPLICIT_OFFSET, offset));
}

MPI_CALL(MPI_File_read_at_all_end, MPI_File fh, void *, MPI_Status *status)
{
    return creek_mpi_end_split_access(CALL_NAME, fh, READ, EXPLICIT_OFFSET, status);
}

MPI_CALL(MPI_File_read, MPI_File fh, void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(READ, INDIVIDUAL_POINTER, 0), status);
}

MPI_CALL(MPI_File_iread, MPI_File fh, void *buf, int count, MPI_Datatype datatype,
         MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(READ, INDIVIDUAL_POINTER, 0), request);
}

MPI_CALL(MPI_File_read_all, MPI_File fh, void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(READ, INDIVIDUAL_POINTER, 0), status);
}

MPI_CALL(MPI_File_iread_all, MPI_File fh, void *buf, int count, MPI_Datatype datatype,
         MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(READ, INDIVIDUAL_POINTER, 0), request);
}

MPI_CALL(MPI_File_read_all_begin, MPI_File fh, void *buf, int count, MPI_Datatype datatype)
{
    return creek_mpi_begin_split_access(ACCESS(READ, INDIVIDUAL_POINTER, 0));
}

MPI_CALL(MPI_File_read_all_end, MPI_File fh, void *, MPI_Status *status)
{
    return creek_mpi_end_split_access(CALL_NAME, fh, READ, INDIVIDUAL_POINTER, status);
}

MPI_CALL(MPI_File_read_shared, MPI_File fh, void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(READ, SHARED_POINTER, 0), status);
}

MPI_CALL(MPI_File_iread_shared, MPI_File fh, void *buf, int count, MPI_Datatype datatype,
         MPI_Request *request)
{
    return creek_mpi_start_file_access(ACCESS(READ, SHARED_POINTER, 0), request);
}

MPI_CALL(MPI_File_read_ordered, MPI_File fh, void *buf, int count, MPI_Datatype datatype,
         MPI_Status *status)
{
    return creek_mpi_access_file(ACCESS(READ, RANK_ORDER, 0), status);
}

MPI_CALL(MPI_File_read_ordered_begin, MPI_File fh, void *buf, int count, MPI_Datatype datatype)
{
    return creek_mpi_begin_split_access(ACCESS(READ, RANK_ORDER, 0));
}

MPI_CALL(MPI_File_read_ordered_end, MPI_File fh, void *, MPI_Status *status)
{
    return creek_mpi_end_split_access(CALL_NAME, fh, READ, RANK_ORDER, status);
}
