/* MPI_Comm_idup. Attributes are copied at once. The new handle becomes valid when the members'
 * contexts have arrived. */
#include "rcce/mpi/coll/task.h"
#include "rcce/mpi/comm/create.h"

#include <stdlib.h>

struct pending_duplicate {
    uint32_t context; /* first, so that plan_allgather finds the rest */
    struct request *request;
    struct comm *created;
    bool has_properties;
    struct context_tables tables;
};

static void complete_duplicate(void *argument, int error)
{
    struct pending_duplicate *pending = argument;
    struct comm *created = pending->created;
    if (error == MPI_SUCCESS &&
        !creek_mpi_copy_groups(created, pending->request->comm, &pending->tables))
        error = MPI_ERR_OTHER;
    if (error == MPI_SUCCESS && pending->has_properties)
        creek_mpi.comms.objects[created->handle - FIRST_COMM] = created;
    else
        creek_mpi_destroy_comm(created);
    creek_mpi_complete_request(pending->request, error);
    free(pending);
}

/* An allgather on an inter-communicator reaches only the remote group; this also does the local. */
static void plan_allgather(struct schedule *schedule, const struct collective *call)
{
    struct pending_duplicate *pending = (struct pending_duplicate *)call->send.first.address;
    for (int rank = 0; rank < call->group->size; rank++) {
        struct buffer entry = make_byte_buffer(&pending->tables.local[rank], sizeof(uint32_t));
        if (rank == call->group->rank) {
            creek_mpi_add_copy(schedule, entry, call->send.first);
        } else {
            creek_mpi_add_receive(schedule, entry, call->group->ue[rank]);
            creek_mpi_add_send(schedule, call->send.first, call->group->ue[rank]);
        }
    }
    for (int rank = 0; rank < call->comm->peers.size; rank++) {
        creek_mpi_add_receive(schedule, creek_mpi_get_block(&call->receive, rank),
                              call->comm->peers.ue[rank]);
        creek_mpi_add_send(schedule, call->send.first, call->comm->peers.ue[rank]);
    }
}

MPI_CALL(MPI_Comm_idup, MPI_Comm handle, MPI_Comm *newcomm, MPI_Request *request)
{
    ENTER_COMM(comm, handle);
    REQUIRE_POINTER(newcomm);
    REQUIRE_POINTER(request);
    struct comm *created = creek_mpi_create_comm(comm->errhandler);
    struct pending_duplicate *pending = creek_mpi_allocate(sizeof *pending);
    pending->created = created;
    pending->context = created->context;
    pending->request = creek_mpi_create_request(comm, NULL, NULL);
    int error = creek_mpi_copy_properties(created, comm);
    pending->has_properties = error == MPI_SUCCESS;
    *newcomm = pending->has_properties ? created->handle : MPI_COMM_NULL;
    *request = pending->request->handle;
    creek_mpi.comms.objects[created->handle - FIRST_COMM] = NULL;
    /* The other members wait for this one's context even if a copy callback failed. */
    struct task *task = creek_mpi_peek_task(comm);
    uint32_t *table = comm->inter ? pending->tables.remote : pending->tables.local;
    creek_mpi_check_exchange(&task->call, ONE_BLOCK(&pending->context, 1, MPI_UINT32_T),
                             EQUAL_BLOCKS(table, 1, MPI_UINT32_T));
    if (comm->inter)
        task->call.plan = plan_allgather;
    creek_mpi_create_task(task, false);
    creek_mpi_start_task(task, complete_duplicate, pending);
    return error;
}
