/* Start and end. Linking this file is what makes a program an MPI program. */
#include "libc_glue/arguments.h"
#include "rcce/mpi/attributes.h"
#include "rcce/mpi/errors.h"
#include "rcce/mpi/pt2pt/protocol.h"

#include <stdio.h>
#include <sys/param.h>

int creek_uses_mpi;

[[gnu::constructor]] static void select_plain_arguments(void)
{
    creek_use_plain_arguments();
}

static int thread_level;

static int initialize_library(int level)
{
    if (creek_mpi.phase == FINALIZED)
        creek_mpi_enter_call(creek_core.call);
    REQUIRE(creek_mpi.phase == BEFORE_INIT, MPI_ERR_OTHER, "MPI is already initialised");
    creek_init_transport();
    creek_init_collectives();
    creek_mpi_init_errhandlers();
    creek_mpi_init_comms();
    creek_mpi_init_datatypes();
    creek_mpi_start_protocol();
    thread_level = level;
    creek_mpi.phase = RUNNING;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Init, int *, char ***)
{
    ENTER_ANY_TIME();
    return initialize_library(MPI_THREAD_SINGLE);
}

MPI_CALL(MPI_Init_thread, int *, char ***, int required, int *provided)
{
    ENTER_ANY_TIME();
    REQUIRE(required >= MPI_THREAD_SINGLE && required <= MPI_THREAD_MULTIPLE, MPI_ERR_ARG,
            "required is %d, not a level of thread support", required);
    REQUIRE_POINTER(provided);
    *provided = MIN(required, MPI_THREAD_SERIALIZED);
    return initialize_library(*provided);
}

MPI_CALL(MPI_Query_thread, int *provided)
{
    ENTER();
    RETURN_VALUE(provided, thread_level);
}

MPI_CALL(MPI_Is_thread_main, int *flag)
{
    ENTER();
    RETURN_VALUE(flag, 1);
}

MPI_CALL(MPI_Finalize, void)
{
    ENTER();
    TRY(creek_mpi_delete_attributes(&find_comm(MPI_COMM_SELF)->attributes, MPI_COMM_SELF));
    TRY(creek_mpi_delete_attributes(&find_comm(MPI_COMM_WORLD)->attributes, MPI_COMM_WORLD));
    (void)fflush(NULL);
    /* Buffered and freed sends go on in here, until their receivers arrive too. */
    creek_barrier(&creek_world_group);
    creek_host_mark_finalized();
    creek_mpi.phase = FINALIZED;
    creek_mpi.comms.count = 0;
    return MPI_SUCCESS;
}
