/* The blocking calls that duplicate a communicator. */
#include "rcce/mpi/attributes.h"
#include "rcce/mpi/comm/create.h"
#include "rcce/mpi/comm/topology.h"
#include "rcce/mpi/info.h"

static bool record_contexts(struct comm *created, const struct group *group,
                            const uint32_t contexts[])
{
    for (int rank = 0; rank < group->size; rank++) {
        if (contexts[rank] == NO_CONTEXT)
            return false;
        created->contexts[group->ue[rank]] = contexts[rank];
    }
    return true;
}

bool creek_mpi_copy_groups(struct comm *created, const struct comm *parent,
                           const struct context_tables *tables)
{
    if (!record_contexts(created, &parent->local, tables->local) ||
        (parent->inter && !record_contexts(created, &parent->peers, tables->remote)))
        return false;
    creek_mpi_set_groups(created, &parent->local, parent->inter ? &parent->peers : NULL);
    return true;
}

int creek_mpi_copy_properties(struct comm *created, const struct comm *parent)
{
    if (parent->topology != NULL)
        created->topology = creek_mpi_copy_topology(parent->topology);
    return creek_mpi_copy_attributes(parent->attributes, parent->handle, &created->attributes,
                                     created->handle);
}

int creek_mpi_clone_comm(struct comm *parent, struct comm **clone)
{
    struct comm *created = creek_mpi_create_comm(parent->errhandler);
    struct context_tables tables;
    creek_release_teams(&parent->members);
    creek_allgather(&parent->members, &created->context, tables.local, sizeof(uint32_t));
    if (parent->inter)
        creek_mpi_exchange_tables(parent, 0, parent, make_collective_route(parent->peers.ue[0]),
                                  tables.local, tables.remote, sizeof tables.local);
    if (!creek_mpi_copy_groups(created, parent, &tables)) {
        creek_mpi_destroy_comm(created);
        return FAIL_TOO_MANY_COMMS();
    }
    *clone = created;
    return MPI_SUCCESS;
}

static int duplicate_comm(struct comm *parent, MPI_Comm *newcomm)
{
    REQUIRE_POINTER(newcomm);
    *newcomm = MPI_COMM_NULL;
    struct comm *created;
    TRY(creek_mpi_clone_comm(parent, &created));
    int error = creek_mpi_copy_properties(created, parent);
    if (error == MPI_SUCCESS)
        *newcomm = created->handle;
    else
        creek_mpi_destroy_comm(created);
    return error;
}

MPI_CALL(MPI_Comm_dup, MPI_Comm handle, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    return duplicate_comm(comm, newcomm);
}

MPI_CALL(MPI_Comm_dup_with_info, MPI_Comm handle, MPI_Info info, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    TRY(creek_mpi_check_hints(info));
    return duplicate_comm(comm, newcomm);
}
