#include "rcce/mpi/call.h"
#include "rcce/mpi/info.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

MPI_CALL(MPI_Initialized, int *flag)
{
    ENTER_ANY_TIME();
    RETURN_VALUE(flag, creek_mpi.phase != BEFORE_INIT);
}

MPI_CALL(MPI_Finalized, int *flag)
{
    ENTER_ANY_TIME();
    RETURN_VALUE(flag, creek_mpi.phase == FINALIZED);
}

MPI_CALL(MPI_Abort, MPI_Comm, int errorcode)
{
    ENTER_ANY_TIME();
    (void)fflush(NULL);
    (void)fiprintf(stderr, "MPI_Abort: called by rank %d with code %d\n", creek_my_ue, errorcode);
    creek_host_abort(errorcode);
}

MPI_CALL(MPI_Get_version, int *version, int *subversion)
{
    ENTER_ANY_TIME();
    REQUIRE_POINTER(version);
    *version = MPI_VERSION;
    RETURN_VALUE(subversion, MPI_SUBVERSION);
}

MPI_CALL(MPI_Get_library_version, char *version, int *resultlen)
{
    ENTER_ANY_TIME();
    return creek_mpi_return_string("Creekbed " CREEKBED_VERSION, version, resultlen);
}

/* The host name that sccKit gives the core. */
MPI_CALL(MPI_Get_processor_name, char *name, int *resultlen)
{
    ENTER();
    char text[MPI_MAX_PROCESSOR_NAME];
    (void)sniprintf(text, sizeof text, "rck%02d", creek_my_core);
    return creek_mpi_return_string(text, name, resultlen);
}

MPI_CALL(MPI_Alloc_mem, MPI_Aint size, MPI_Info info, void *baseptr)
{
    ENTER();
    REQUIRE_NOT_NEGATIVE(size, MPI_ERR_ARG);
    REQUIRE_POINTER(baseptr);
    TRY(creek_mpi_check_hints(info));
    void *memory = memalign(CREEK_LINE_BYTES, (size_t)size);
    REQUIRE(memory != NULL, MPI_ERR_NO_MEM, "cannot allocate %ld bytes", size);
    *(void **)baseptr = memory;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Free_mem, void *base)
{
    ENTER();
    free(base);
    return MPI_SUCCESS;
}

/* The standard has this do nothing: it is there for profilers to replace. */
MPI_CALL(MPI_Pcontrol, int, ...)
{
    ENTER_ANY_TIME();
    return MPI_SUCCESS;
}

WEAK_ALIAS(MPI_Wtime, PMPI_Wtime);
TRACEABLE double PMPI_Wtime(void)
{
    return creek_get_elapsed_seconds();
}

WEAK_ALIAS(MPI_Wtick, PMPI_Wtick);
TRACEABLE double PMPI_Wtick(void)
{
    return 1.0 / CREEK_TIMESTAMP_HZ;
}
