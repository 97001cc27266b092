/* What the MPI-IO tests share. Errors on files are returned, as they are by default. */
#ifndef TESTS_IO_COMMON_H
#define TESTS_IO_COMMON_H

#include "tests/check.h"

#include <mpi.h>
#include <string.h>

#define OK(call) CHECK_EQUAL(call, MPI_SUCCESS)

static int rank, rank_count;

static inline void initialize_mpi(void)
{
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
}

static inline MPI_File open_temporary_file(void)
{
    MPI_File file;
    OK(MPI_File_open(MPI_COMM_WORLD, "data",
                     MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE,
                     MPI_INFO_NULL, &file));
    return file;
}

static inline void set_view(MPI_File file, MPI_Offset disp, MPI_Datatype etype,
                            MPI_Datatype filetype, const char *datarep)
{
    OK(MPI_File_set_view(file, disp, etype, filetype, datarep, MPI_INFO_NULL));
}

static inline int get_count(const MPI_Status *status, MPI_Datatype type)
{
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}

static inline MPI_Offset query_offset(int (*query)(MPI_File, MPI_Offset *), MPI_File file)
{
    MPI_Offset value;
    OK(query(file, &value));
    return value;
}

#endif
