/* The gathers, scatters and all-to-alls. */
#include "rcce/mpi/coll/schedule.h"

#include <stdlib.h>

static bool run_exchange(struct collective *call)
{
    const struct creek_group *group = call->group;
    bool is_gather = call->is_gather;
    bool is_alltoall = !is_gather && call->root == EVERY_RANK;
    struct engine_buffer all;
    struct engine_buffer single; /* but for an all-to-all */
    all.buffer = (struct creek_buffer){};
    all.original.type = single.original.type = NULL;
    if (call->is_root)
        creek_mpi_open_buffer(&all, is_gather ? &call->receive : &call->send, group->size,
                              !is_gather || call->is_in_place);
    if (call->is_in_place)
        single.buffer = (struct creek_buffer){.first = creek_get_block(&all.buffer, group->rank),
                                              .packer = all.buffer.packer};
    else
        creek_mpi_open_buffer(&single, is_gather ? &call->send : &call->receive,
                              is_alltoall ? group->size : 1, is_gather || call->is_v_variant);

    bool has_run = true;
    const struct creek_buffer *in = is_gather ? &single.buffer : &all.buffer;
    const struct creek_buffer *out = is_gather ? &all.buffer : &single.buffer;
    if (!call->is_v_variant) {
        creek_move_blocks(group, is_gather ? CREEK_GATHER : CREEK_SCATTER, in, out, call->root);
    } else if (is_gather) {
        creek_gatherv(group, in, out, call->root, &call->truncation);
    } else {
        if (!is_alltoall)
            single.spans[call->root] = single.buffer.first;
        single.buffer.spans = single.spans;
        has_run = creek_scatterv(group, in, out, call->root, &call->truncation);
    }
    creek_mpi_close_buffer(&all, is_gather);
    creek_mpi_close_buffer(&single, !is_gather);
    return has_run;
}

/* An all-to-all in place, which sends from a copy. */
static bool run_from_copy(struct collective *call)
{
    const struct buffer *block = &call->receive.first;
    struct buffer all = get_subbuffer(block, 0, block->count * call->group->size);
    char *copy = creek_mpi_allocate(all.bytes);
    creek_mpi_pack(&all, copy);
    call->send = (struct layout){NO_RANK, make_byte_buffer(copy, block->bytes),
                                 .stride = (MPI_Aint)block->bytes};
    call->is_in_place = false;
    run_exchange(call);
    free(copy);
    return true;
}

/* Each pair exchanges in one step, so that a block is sent before its replacement arrives. */
static void plan_exchange_in_place(struct schedule *schedule, const struct collective *call)
{
    const struct creek_group *group = call->group;
    size_t max_bytes = 0;
    for (int rank = 0; rank < group->size; rank++)
        max_bytes = MAX(max_bytes, creek_mpi_get_block(&call->receive, rank).bytes);
    char *scratch = creek_mpi_add_scratch(schedule, make_byte_buffer(NULL, max_bytes)).address;
    for (int step = 0; step < group->size; step++) {
        int rank = (step + group->size - group->rank) % group->size;
        struct buffer block = creek_mpi_get_block(&call->receive, rank);
        if (rank == group->rank || block.bytes == 0)
            continue;
        creek_mpi_add_copy(schedule, make_byte_buffer(scratch, block.bytes), block);
        creek_mpi_add_exchange(schedule, make_byte_buffer(scratch, block.bytes), group->ue[rank],
                               block, group->ue[rank]);
    }
}

/* A message for each block that is not empty, all at once. */
static void plan_exchange(struct schedule *schedule, const struct collective *call)
{
    const struct group *peers = &call->comm->peers;
    int own_rank = call->comm->inter ? NO_RANK : call->group->rank;
    struct buffer block;
    for (int rank = 0; rank < peers->size; rank++)
        if (rank != own_rank && is_peer(&call->receive, rank) &&
            (block = creek_mpi_get_block(&call->receive, rank)).bytes != 0)
            creek_mpi_add_receive(schedule, block, peers->ue[rank]);
    /* Each member starts past its own rank, so that the senders spread over the receivers. */
    for (int step = 1; step <= peers->size; step++) {
        int rank = (call->group->rank + step) % peers->size;
        if (!is_peer(&call->send, rank) ||
            (block = creek_mpi_get_block(&call->send, rank)).bytes == 0)
            continue;
        if (rank != own_rank)
            creek_mpi_add_send(schedule, block, peers->ue[rank]);
        else
            creek_mpi_add_copy(schedule, creek_mpi_get_block(&call->receive, rank), block);
    }
}

/* Checks this member's block for itself, once both layouts of an intra-communicator are known. The
 * two overlaps that programs make are the same layout twice, and the same own block. */
static int check_own_block(const struct collective *call)
{
    const struct layout *send = &call->send;
    const struct layout *receive = &call->receive;
    struct buffer from = creek_mpi_get_block(send, call->group->rank);
    struct buffer to = creek_mpi_get_block(receive, call->group->rank);
    if (send->stride != 0 && receive->stride != 0)
        REQUIRE_DISTINCT(send->first.address, receive->first.address, from.bytes);
    if (!call->is_v_variant)
        REQUIRE(from.bytes == to.bytes, from.bytes > to.bytes ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                "blocks of %zu bytes are sent, but %zu are expected", from.bytes, to.bytes);
    else if (send->counts == receive->counts && send->displacements == receive->displacements &&
             from.type == to.type)
        REQUIRE_DISTINCT(send->first.address, receive->first.address, 1);
    if (from.type == to.type)
        REQUIRE_DISTINCT(from.address, to.address, MIN(from.bytes, to.bytes));
    return MPI_SUCCESS;
}

/* `all` is a root's layout, with a block for each peer. `other` may be in place. */
int creek_mpi_check_exchange(struct collective *call, const struct blocks *send,
                             const struct blocks *receive)
{
    const struct comm *comm = call->comm;
    bool is_scatter = receive->shape == ONE;
    const struct blocks *all_blocks = is_scatter ? send : receive;
    const struct blocks *other_blocks = is_scatter ? receive : send;
    struct layout *all = is_scatter ? &call->send : &call->receive;
    struct layout *other = is_scatter ? &call->receive : &call->send;
    call->run = run_exchange;
    call->plan = plan_exchange;
    call->is_gather = send->shape == ONE;
    call->is_v_variant = all_blocks->shape != EQUAL;
    if (call->is_root)
        TRY(creek_mpi_check_layout(all, all_blocks, comm->peers.size));
    if (call->root == NO_RANK)
        return MPI_SUCCESS;

    bool has_own_block = call->is_root && !comm->inter;
    call->is_in_place = has_own_block && other_blocks->address == MPI_IN_PLACE;
    if (!call->is_in_place) {
        TRY(creek_mpi_check_layout(other, other_blocks, comm->peers.size));
        other->rank = call->root;
        return has_own_block ? check_own_block(call) : MPI_SUCCESS;
    }
    if (other_blocks->shape == ONE) {
        *other = (struct layout){.rank = call->root,
                                 .first = creek_mpi_get_block(all, call->group->rank)};
    } else {
        size_t total = all->first.bytes * (size_t)comm->peers.size;
        bool is_short = !call->is_v_variant && total <= CREEK_MAX_ALLTOALL_COPY_BYTES;
        call->run = is_short ? run_from_copy : NULL;
        call->plan = plan_exchange_in_place;
    }
    return MPI_SUCCESS;
}

int creek_mpi_check_rooted(struct collective *call, const struct blocks *send,
                           const struct blocks *receive, int root)
{
    TRY(creek_mpi_check_root(call, root));
    return creek_mpi_check_exchange(call, send, receive);
}
