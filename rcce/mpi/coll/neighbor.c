/* The neighbourhood collectives. Their layouts have a block for each neighbour, not each rank. */
#include "rcce/mpi/coll/schedule.h"
#include "rcce/mpi/comm/topology.h"

static void plan_neighbors(struct schedule *schedule, const struct collective *call)
{
    struct int_array sources = call->comm->topology->sources;
    struct int_array destinations = call->comm->topology->destinations;
    const int *ues = call->group->ue;
    /* In a periodic dimension of 1 or 2 both neighbours are one rank. Its first message travels in
     * the negative direction, and so belongs in the block of the positive neighbour. */
    int swap = call->comm->topology->kind == MPI_CART;
    for (int order = 0; order < sources.count; order++) {
        int index = order ^ swap;
        if (sources.values[index] != MPI_PROC_NULL)
            creek_mpi_add_receive(schedule, creek_mpi_get_block(&call->receive, index),
                                  ues[sources.values[index]]);
    }
    for (int index = 0; index < destinations.count; index++)
        if (destinations.values[index] != MPI_PROC_NULL)
            creek_mpi_add_send(schedule, creek_mpi_get_block(&call->send, index),
                               ues[destinations.values[index]]);
}

int creek_mpi_check_neighbors(struct collective *call, const struct blocks *send,
                              const struct blocks *receive)
{
    call->run = NULL;
    call->plan = plan_neighbors;
    const struct topology *topology = call->comm->topology;
    REQUIRE(topology != NULL, MPI_ERR_TOPOLOGY, "the communicator has no topology");
    TRY(creek_mpi_check_layout(&call->send, send, topology->destinations.count));
    return creek_mpi_check_layout(&call->receive, receive, topology->sources.count);
}
