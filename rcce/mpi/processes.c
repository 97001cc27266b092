/* Process creation, ports and names. A run's cores are fixed and it cannot reach another run, so
 * these calls report the standard's errors. */
#include "rcce/mpi/comm/comm.h"

#define FAIL_WITHOUT_PORTS(code)                                                                   \
    FAIL(code, "a run cannot connect to another, so it has no ports or services")

static int fail_spawn(const struct comm *comm, int root, int count, const int maxprocs[],
                      MPI_Comm *intercomm, int errcodes[])
{
    REQUIRE_INTRA(comm);
    REQUIRE_RANK(root, comm->members.size, MPI_ERR_ROOT);
    REQUIRE_POINTER(intercomm);
    int process_count = 0; /* significant only at the root */
    for (int i = 0; comm->members.rank == root && maxprocs != NULL && i < count; i++)
        process_count += maxprocs[i];
    CALL_BACK(PMPI_Bcast(&process_count, 1, MPI_INT, root, comm->handle));
    for (int i = 0; errcodes != MPI_ERRCODES_IGNORE && i < process_count; i++)
        errcodes[i] = MPI_ERR_SPAWN;
    *intercomm = MPI_COMM_NULL;
    return FAIL(MPI_ERR_SPAWN, "cannot start %d processes: a run's cores are fixed at launch",
                process_count);
}

MPI_CALL(MPI_Comm_spawn, const char *, char *[], int maxprocs, MPI_Info, int root, MPI_Comm handle,
         MPI_Comm *intercomm, int errcodes[])
{
    ENTER_COMM(comm, handle);
    return fail_spawn(comm, root, 1, &maxprocs, intercomm, errcodes);
}

MPI_CALL(MPI_Comm_spawn_multiple, int count, char *[], char **[], const int maxprocs[],
         const MPI_Info[], int root, MPI_Comm handle, MPI_Comm *intercomm, int errcodes[])
{
    ENTER_COMM(comm, handle);
    return fail_spawn(comm, root, count, maxprocs, intercomm, errcodes);
}

MPI_CALL(MPI_Comm_get_parent, MPI_Comm *parent)
{
    ENTER();
    RETURN_VALUE(parent, MPI_COMM_NULL);
}

/* The standard's result where the socket is left untouched. */
MPI_CALL(MPI_Comm_join, int, MPI_Comm *intercomm)
{
    ENTER();
    RETURN_VALUE(intercomm, MPI_COMM_NULL);
}

/* The barrier keeps each member's sends progressing until their receivers have called this too. */
MPI_CALL(MPI_Comm_disconnect, MPI_Comm *handle)
{
    ENTER();
    REQUIRE_POINTER(handle);
    ENTER_COMM(comm, *handle);
    REQUIRE(*handle > MPI_COMM_SELF, MPI_ERR_COMM,
            "a predefined communicator cannot be disconnected");
    CALL_BACK(PMPI_Barrier(*handle));
    return PMPI_Comm_free(handle);
}

static int fail_connection(MPI_Comm *newcomm)
{
    REQUIRE_POINTER(newcomm);
    *newcomm = MPI_COMM_NULL;
    return FAIL_WITHOUT_PORTS(MPI_ERR_PORT);
}

MPI_CALL(MPI_Comm_accept, const char *, MPI_Info, int, MPI_Comm handle, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    return fail_connection(newcomm);
}

MPI_CALL(MPI_Comm_connect, const char *, MPI_Info, int, MPI_Comm handle, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    return fail_connection(newcomm);
}

MPI_CALL(MPI_Open_port, MPI_Info, char *)
{
    ENTER();
    return FAIL_WITHOUT_PORTS(MPI_ERR_PORT);
}

MPI_CALL(MPI_Close_port, const char *)
{
    ENTER();
    return FAIL_WITHOUT_PORTS(MPI_ERR_PORT);
}

MPI_CALL(MPI_Publish_name, const char *, MPI_Info, const char *)
{
    ENTER();
    return FAIL_WITHOUT_PORTS(MPI_ERR_PORT);
}

MPI_CALL(MPI_Unpublish_name, const char *, MPI_Info, const char *)
{
    ENTER();
    return FAIL_WITHOUT_PORTS(MPI_ERR_SERVICE);
}

MPI_CALL(MPI_Lookup_name, const char *, MPI_Info, char *)
{
    ENTER();
    return FAIL_WITHOUT_PORTS(MPI_ERR_NAME);
}
