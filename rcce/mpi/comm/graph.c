/* Graph topologies, in which every member knows all edges. */
#include "rcce/mpi/comm/placement.h"
#include "rcce/mpi/comm/topology.h"

static int count_edges_before(const int index[], int node)
{
    return node == 0 ? 0 : index[node - 1];
}

static struct int_array get_node_edges(const struct topology *graph, int node)
{
    int first = count_edges_before(graph->index.values, node);
    return (struct int_array){graph->index.values[node] - first, graph->edges.values + first};
}

static int map_graph(const struct comm *comm, int nnodes, const int index[], const int edges[],
                     bool reorder, int *newrank)
{
    REQUIRE_INTRA(comm);
    REQUIRE_NOT_NEGATIVE(nnodes, MPI_ERR_ARG);
    REQUIRE(nnodes <= comm->members.size, MPI_ERR_ARG, "the graph has more nodes than the %d ranks",
            comm->members.size);
    REQUIRE_ARRAY(index, nnodes);
    struct node_graph graph = {.node_count = nnodes};
    for (int node = 0; node < nnodes; node++) {
        int first = count_edges_before(index, node);
        REQUIRE(index[node] >= first, MPI_ERR_ARG,
                "index[%d] is %d, less than the preceding value %d; index must be non-decreasing",
                node, index[node], first);
        REQUIRE_ARRAY(edges, index[node]);
        for (int edge = first; edge < index[node]; edge++) {
            REQUIRE_RANK(edges[edge], nnodes, MPI_ERR_ARG);
            if (reorder)
                creek_mpi_connect_nodes(&graph, node, edges[edge]);
        }
    }
    if (comm->members.rank >= nnodes)
        RETURN_VALUE(newrank, MPI_UNDEFINED);
    RETURN_VALUE(newrank, reorder ? creek_mpi_select_node(comm, &graph) : comm->members.rank);
}

MPI_CALL(MPI_Graph_map, MPI_Comm handle, int nnodes, const int index[], const int edges[],
         int *newrank)
{
    ENTER_COMM(comm, handle);
    return map_graph(comm, nnodes, index, edges, true, newrank);
}

MPI_CALL(MPI_Graph_create, MPI_Comm handle, int nnodes, const int index[], const int edges[],
         int reorder, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE_POINTER(newcomm);
    *newcomm = MPI_COMM_NULL;
    int node;
    TRY(map_graph(comm, nnodes, index, edges, reorder != 0, &node));
    struct topology graph = {MPI_GRAPH, .index = {nnodes, index},
                             .edges = {count_edges_before(index, nnodes), edges}};
    if (node != MPI_UNDEFINED)
        graph.sources = graph.destinations = get_node_edges(&graph, node);
    return creek_mpi_create_topology(comm, 0, node, &graph, newcomm);
}

MPI_CALL(MPI_Graphdims_get, MPI_Comm handle, int *nnodes, int *nedges)
{
    ENTER_TOPOLOGY(comm, graph, handle, MPI_GRAPH);
    REQUIRE_POINTER(nnodes);
    *nnodes = graph->index.count;
    RETURN_VALUE(nedges, graph->edges.count);
}

MPI_CALL(MPI_Graph_get, MPI_Comm handle, int maxindex, int maxedges, int index[], int edges[])
{
    ENTER_TOPOLOGY(comm, graph, handle, MPI_GRAPH);
    TRY(creek_mpi_return_array(index, maxindex, graph->index));
    return creek_mpi_return_array(edges, maxedges, graph->edges);
}

MPI_CALL(MPI_Graph_neighbors_count, MPI_Comm handle, int rank, int *nneighbors)
{
    ENTER_TOPOLOGY(comm, graph, handle, MPI_GRAPH);
    REQUIRE_RANK(rank, graph->index.count, MPI_ERR_RANK);
    RETURN_VALUE(nneighbors, get_node_edges(graph, rank).count);
}

MPI_CALL(MPI_Graph_neighbors, MPI_Comm handle, int rank, int maxneighbors, int neighbors[])
{
    ENTER_TOPOLOGY(comm, graph, handle, MPI_GRAPH);
    REQUIRE_RANK(rank, graph->index.count, MPI_ERR_RANK);
    return creek_mpi_return_array(neighbors, maxneighbors, get_node_edges(graph, rank));
}
