/* The calls that create communicators with new groups. All are forms of MPI_Comm_split. */
#include "rcce/mpi/comm/create.h"
#include "rcce/mpi/info.h"

/* What one member announces. */
struct split_entry {
    uint32_t context;
    int color, key, ue;
};

/* The entries of one group, by rank. */
struct split_table {
    int size;
    struct split_entry entries[CREEK_MAX_CORES];
};

struct split {
    struct comm *created;
    struct split_table local, remote;
};

static void gather_local_table(struct split *split, const struct comm *parent,
                               const struct creek_group *members, int color, int key)
{
    split->created = creek_mpi_create_comm(parent->errhandler);
    split->local.size = members->size;
    split->remote.size = 0;
    struct split_entry entry = {split->created->context, color, key, creek_my_ue};
    creek_allgather(members, &entry, split->local.entries, sizeof entry);
}

void creek_mpi_exchange_tables(const struct comm *comm, int leader, struct comm *bridge,
                               struct route route, const void *local, void *remote, size_t bytes)
{
    if (comm->members.rank == leader) {
        struct buffer out = make_byte_buffer(local, bytes);
        struct buffer in = make_byte_buffer(remote, bytes);
        creek_mpi_sendrecv(bridge, &out, route, &in, route, MPI_STATUS_IGNORE);
    }
    creek_broadcast(&comm->members, remote, bytes, leader);
}

static void gather_tables(struct split *split, struct comm *comm, int color, int key)
{
    creek_release_teams(&comm->members);
    gather_local_table(split, comm, &comm->members, color, key);
    if (comm->inter)
        creek_mpi_exchange_tables(comm, 0, comm, make_collective_route(comm->peers.ue[0]),
                                  &split->local, &split->remote, sizeof split->local);
}

/* Appends the members of `table` that have `color`, sorted by key and then by rank. */
static void append_sorted(struct group *group, const struct split_table *table, int color)
{
    const struct split_entry *sorted[CREEK_MAX_CORES];
    int count = 0;
    for (const struct split_entry *entry = table->entries; entry != table->entries + table->size;
         entry++) {
        if (entry->color != color)
            continue;
        creek_prefetch(&sorted[count]);
        int index = count++;
        for (; index > 0 && sorted[index - 1]->key > entry->key; index--)
            sorted[index] = sorted[index - 1];
        sorted[index] = entry;
    }
    for (int i = 0; i < count; i++)
        creek_mpi_add_member(group, sorted[i]->ue);
}

/* Returns false if a member that needs a new communicator has too many. */
static bool record_contexts(struct comm *created, const struct split_table *table)
{
    for (const struct split_entry *entry = table->entries; entry != table->entries + table->size;
         entry++) {
        if (entry->context == NO_CONTEXT && entry->color != MPI_UNDEFINED)
            return false;
        created->contexts[entry->ue] = entry->context;
    }
    return true;
}

static int complete_split(struct split *split, const struct group *local,
                          const struct group *remote, MPI_Comm *newcomm)
{
    struct comm *created = split->created;
    bool has_contexts =
        record_contexts(created, &split->local) && record_contexts(created, &split->remote);
    if (has_contexts && has_member(local, creek_my_ue) && (remote == NULL || remote->size != 0)) {
        creek_mpi_set_groups(created, local, remote);
        *newcomm = created->handle;
        return MPI_SUCCESS;
    }
    creek_mpi_destroy_comm(created);
    *newcomm = MPI_COMM_NULL;
    return has_contexts ? MPI_SUCCESS : FAIL_TOO_MANY_COMMS();
}

static int complete_color(struct split *split, int color, MPI_Comm *newcomm)
{
    struct group local;
    creek_mpi_clear_group(&local);
    if (color != MPI_UNDEFINED)
        append_sorted(&local, &split->local, color);
    if (split->remote.size == 0)
        return complete_split(split, &local, NULL, newcomm);
    struct group remote = creek_mpi_empty_group;
    append_sorted(&remote, &split->remote, color);
    if (creek_mpi_count_shared(&local, &remote) != 0) {
        creek_mpi_destroy_comm(split->created);
        return FAIL(MPI_ERR_COMM, "the local and the remote group overlap");
    }
    return complete_split(split, &local, &remote, newcomm);
}

int creek_mpi_split_comm(struct comm *comm, int color, int key, MPI_Comm *newcomm)
{
    REQUIRE_POINTER(newcomm);
    struct split split;
    gather_tables(&split, comm, color, key);
    return complete_color(&split, color, newcomm);
}

MPI_CALL(MPI_Comm_split, MPI_Comm handle, int color, int key, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    if (color != MPI_UNDEFINED)
        REQUIRE_NOT_NEGATIVE(color, MPI_ERR_ARG);
    return creek_mpi_split_comm(comm, color, key, newcomm);
}

/* All cores of the chip can share memory. */
MPI_CALL(MPI_Comm_split_type, MPI_Comm handle, int split_type, int key, MPI_Info info,
         MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE(split_type == MPI_COMM_TYPE_SHARED || split_type == MPI_UNDEFINED, MPI_ERR_ARG,
            "split_type is %d, not MPI_COMM_TYPE_SHARED or MPI_UNDEFINED", split_type);
    TRY(creek_mpi_check_hints(info));
    return creek_mpi_split_comm(comm, split_type, key, newcomm);
}

static int check_subgroup(const struct group *group, const struct comm *comm)
{
    REQUIRE(creek_mpi_count_shared(group, &comm->local) == group->size, MPI_ERR_GROUP,
            "the group has members that the communicator lacks");
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Comm_create, MPI_Comm handle, MPI_Group group_handle, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    FIND_GROUP(group, group_handle);
    TRY(check_subgroup(group, comm));
    if (!has_member(group, creek_my_ue))
        return creek_mpi_split_comm(comm, MPI_UNDEFINED, 0, newcomm);
    /* Members of an intra-communicator may name different, disjoint groups. */
    return creek_mpi_split_comm(comm, comm->inter ? 0 : group->ue[0], group->rank_of[creek_my_ue],
                                newcomm);
}

/* `tag` distinguishes the calls of different threads, and a core has one thread. */
MPI_CALL(MPI_Comm_create_group, MPI_Comm handle, MPI_Group group_handle, int tag, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE_INTRA(comm);
    FIND_GROUP(group, group_handle);
    TRY(check_subgroup(group, comm));
    REQUIRE_NOT_NEGATIVE(tag, MPI_ERR_TAG);
    REQUIRE_POINTER(newcomm);
    if (!has_member(group, creek_my_ue))
        RETURN_VALUE(newcomm, MPI_COMM_NULL);
    struct creek_group members =
        creek_make_group(group->size, group->rank_of[creek_my_ue], group->ue, UINT32_MAX);
    struct split split;
    gather_local_table(&split, comm, &members, 0, 0);
    return complete_split(&split, group, NULL, newcomm);
}

MPI_CALL(MPI_Intercomm_create, MPI_Comm handle, int local_leader, MPI_Comm peer_comm,
         int remote_leader, int tag, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE_INTRA(comm);
    REQUIRE_RANK(local_leader, comm->members.size, MPI_ERR_RANK);
    REQUIRE_POINTER(newcomm);
    struct route route = {MPI_PROC_NULL, LEADER_CONTEXT_OFFSET, tag};
    if (comm->members.rank == local_leader) {
        FIND_COMM(bridge, peer_comm);
        REQUIRE_RANK(remote_leader, bridge->peers.size, MPI_ERR_RANK);
        REQUIRE_NOT_NEGATIVE(tag, MPI_ERR_TAG);
        route.ue = bridge->peers.ue[remote_leader];
        REQUIRE(!has_member(&comm->local, route.ue), MPI_ERR_RANK,
                "the remote leader is in the local group");
    }
    struct split split;
    gather_local_table(&split, comm, &comm->members, 0, 0);
    creek_mpi_exchange_tables(comm, local_leader, find_comm(peer_comm), route, &split.local,
                              &split.remote, sizeof split.local);
    return complete_color(&split, 0, newcomm);
}

MPI_CALL(MPI_Intercomm_merge, MPI_Comm handle, int high, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE_INTER(comm);
    REQUIRE_POINTER(newcomm);
    struct split split;
    gather_tables(&split, comm, 0, high != 0);
    const struct split_entry *local = &split.local.entries[0];
    const struct split_entry *remote = &split.remote.entries[0];
    bool is_local_first =
        local->key != remote->key ? local->key < remote->key : local->ue < remote->ue;
    struct group merged = creek_mpi_empty_group;
    append_sorted(&merged, is_local_first ? &split.local : &split.remote, 0);
    append_sorted(&merged, is_local_first ? &split.remote : &split.local, 0);
    return complete_split(&split, &merged, NULL, newcomm);
}
