/* A communicator's lifetime, and the calls on one that need no messages. */
#include "rcce/mpi/comm/comm.h"

#include "rcce/mpi/attributes.h"
#include "rcce/mpi/errors.h"
#include "rcce/mpi/info.h"
#include "rcce/mpi/pt2pt/protocol.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MAX_SERIAL (1u << (32 - CONTEXT_SERIAL_SHIFT))

struct comm *creek_mpi_create_comm(struct errhandler *errhandler)
{
    static uint32_t serial;
    struct comm *comm = creek_mpi_allocate_aligned(sizeof *comm);
    comm->handle = creek_mpi_add_handle(&creek_mpi.comms, FIRST_COMM, comm);
    uint32_t index = (uint32_t)(comm->handle - FIRST_COMM);
    comm->context = index < MAX_COMMS
                        ? serial++ << CONTEXT_SERIAL_SHIFT | index << CONTEXT_INDEX_SHIFT
                        : NO_CONTEXT;
    if (serial == MAX_SERIAL)
        serial = 1; /* 0 identifies MPI_COMM_WORLD */
    comm->error_handle = comm->handle;
    comm->references = 1;
    comm->errhandler = errhandler;
    errhandler->references++;
    comm->schedule_count = 0;
    comm->queue = NULL;
    comm->attributes = NULL;
    comm->topology = NULL;
    comm->name = NULL;
    return comm;
}

void creek_mpi_set_groups(struct comm *comm, const struct group *local, const struct group *remote)
{
    comm->inter = remote != NULL;
    comm->local = *local;
    comm->peers = comm->inter ? *remote : *local;
    /* The first member's serial number and UE identify the communicator among all. */
    int first_ue = local->ue[0];
    uint32_t id = (comm->contexts[first_ue] >> CONTEXT_SERIAL_SHIFT) * 64 + (uint32_t)first_ue;
    comm->members = creek_make_group(local->size, local->rank_of[creek_my_ue], comm->local.ue, id);
    for (int rank = 0; rank < comm->peers.size; rank++) {
        int ue = comm->peers.ue[rank];
        comm->targets[rank] = (struct target){&creek_mpi_peers[ue], comm->contexts[ue]};
    }
}

void creek_mpi_destroy_comm(struct comm *comm)
{
    creek_mpi_remove_handle(&creek_mpi.comms, FIRST_COMM, comm->handle);
    creek_mpi_release_errhandler(comm->errhandler);
    if (creek_mpi.error_comm == comm)
        creek_mpi.error_comm = NULL;
    if (comm->queue != NULL)
        comm->free_queue(comm->queue);
    free(comm->topology);
    free(comm->name);
    free(comm);
}

/* Every core creates these in the same order, so their contexts are equal on all. */
static void create_predefined_comm(const char *name, int first_ue, int size)
{
    struct comm *comm = creek_mpi_create_comm(&creek_mpi_unset_errhandler);
    struct group group = creek_mpi_empty_group;
    for (int ue = first_ue; ue < first_ue + size; ue++) {
        creek_mpi_add_member(&group, ue);
        comm->contexts[ue] = comm->context;
    }
    creek_mpi_set_groups(comm, &group, NULL);
    creek_mpi_set_name(&comm->name, name);
}

void creek_mpi_init_comms(void)
{
    creek_mpi_add_handle(&creek_mpi_groups, FIRST_GROUP, &creek_mpi_empty_group);
    create_predefined_comm("MPI_COMM_WORLD", 0, creek_world_group.size);
    create_predefined_comm("MPI_COMM_SELF", creek_my_ue, 1);
}

void creek_mpi_free_comm(struct comm *comm)
{
    /* Pending requests keep the handle's index, and so the context, from being reused. */
    creek_mpi.comms.objects[comm->handle - FIRST_COMM] = NULL;
    release_comm(comm);
}

MPI_CALL(MPI_Comm_free, MPI_Comm *handle)
{
    ENTER();
    REQUIRE_POINTER(handle);
    ENTER_COMM(comm, *handle);
    REQUIRE(*handle > MPI_COMM_SELF, MPI_ERR_COMM, "a predefined communicator cannot be freed");
    TRY(creek_mpi_delete_attributes(&comm->attributes, comm->handle));
    creek_mpi_free_comm(comm);
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Comm_size, MPI_Comm handle, int *size)
{
    ENTER_COMM(comm, handle);
    RETURN_VALUE(size, comm->members.size);
}

MPI_CALL(MPI_Comm_rank, MPI_Comm handle, int *rank)
{
    ENTER_COMM(comm, handle);
    RETURN_VALUE(rank, comm->members.rank);
}

MPI_CALL(MPI_Comm_group, MPI_Comm handle, MPI_Group *group)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_return_group(&comm->local, group);
}

MPI_CALL(MPI_Comm_test_inter, MPI_Comm handle, int *flag)
{
    ENTER_COMM(comm, handle);
    RETURN_VALUE(flag, comm->inter);
}

MPI_CALL(MPI_Comm_remote_size, MPI_Comm handle, int *size)
{
    ENTER_COMM(comm, handle);
    REQUIRE_INTER(comm);
    RETURN_VALUE(size, comm->peers.size);
}

MPI_CALL(MPI_Comm_remote_group, MPI_Comm handle, MPI_Group *group)
{
    ENTER_COMM(comm, handle);
    REQUIRE_INTER(comm);
    return creek_mpi_return_group(&comm->peers, group);
}

static int compare_comms(const struct comm *first, const struct comm *second)
{
    if (first == second)
        return MPI_IDENT;
    if (first->inter != second->inter)
        return MPI_UNEQUAL;
    /* Of the four results, a greater value is a weaker relation. */
    int local = creek_mpi_compare_groups(&first->local, &second->local);
    int remote = creek_mpi_compare_groups(&first->peers, &second->peers);
    return MAX(MPI_CONGRUENT, MAX(local, remote));
}

MPI_CALL(MPI_Comm_compare, MPI_Comm comm1, MPI_Comm comm2, int *result)
{
    ENTER_COMM(first, comm1);
    FIND_COMM(second, comm2);
    RETURN_VALUE(result, compare_comms(first, second));
}

int creek_mpi_set_name(char **object_name, const char *name)
{
    REQUIRE_POINTER(name);
    size_t length = strnlen(name, MPI_MAX_OBJECT_NAME - 1);
    while (length > 0 && name[length - 1] == ' ')
        length--;
    free(*object_name);
    *object_name = creek_mpi_duplicate(name, length + 1);
    (*object_name)[length] = '\0';
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Comm_set_name, MPI_Comm handle, const char *name)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_set_name(&comm->name, name);
}

MPI_CALL(MPI_Comm_get_name, MPI_Comm handle, char *name, int *resultlen)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_return_string(comm->name, name, resultlen);
}

/* No hint has any effect, so none is ever in use. */
MPI_CALL(MPI_Comm_set_info, MPI_Comm handle, MPI_Info info)
{
    ENTER_COMM(comm, handle);
    return creek_mpi_check_hints(info);
}

MPI_CALL(MPI_Comm_get_info, MPI_Comm handle, MPI_Info *info)
{
    ENTER_COMM(comm, handle);
    RETURN_VALUE(info, creek_mpi_create_info());
}
