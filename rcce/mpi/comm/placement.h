/* Maps a topology's nodes to cores so that neighbours are few hops apart. */
#ifndef RCCE_MPI_PLACEMENT_H
#define RCCE_MPI_PLACEMENT_H

#include "rcce/mpi/comm/comm.h"

/* An undirected graph without loops or repeated edges. */
struct node_graph {
    int node_count;
    struct adjacency_list {
        uint8_t degree;
        uint8_t nodes[CREEK_MAX_CORES - 1];
    } lists[CREEK_MAX_CORES];
};

void creek_mpi_connect_nodes(struct node_graph *graph, int first, int second);

/* Returns the node of this member, whose rank in `comm` is below graph->node_count. Every member
 * computes the same mapping. */
int creek_mpi_select_node(const struct comm *comm, const struct node_graph *graph);

#endif
