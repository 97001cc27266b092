/* Distributed graph topologies: a member knows only its own edges. Ranks keep their order. */
#include "rcce/mpi/comm/topology.h"
#include "rcce/mpi/info.h"

#include <stdckdint.h>
#include <stdlib.h>

int creek_mpi_weight_sentinels[2];

static int check_edges(const struct comm *comm, int count, const int ranks[], const int weights[])
{
    REQUIRE_NOT_NEGATIVE(count, MPI_ERR_ARG);
    REQUIRE_ARRAY(ranks, count);
    REQUIRE(count == 0 || (weights != NULL && weights != MPI_WEIGHTS_EMPTY), MPI_ERR_ARG,
            "weights must be an array or MPI_UNWEIGHTED for %d edges", count);
    for (int i = 0; i < count; i++) {
        REQUIRE_RANK(ranks[i], comm->members.size, MPI_ERR_RANK);
        if (weights != MPI_UNWEIGHTED)
            REQUIRE_NOT_NEGATIVE(weights[i], MPI_ERR_ARG);
    }
    return MPI_SUCCESS;
}

static int create_graph(struct comm *comm, struct topology *graph, MPI_Comm *newcomm)
{
    REQUIRE_POINTER(newcomm);
    if (!graph->is_weighted)
        graph->source_weights.count = graph->destination_weights.count = 0;
    struct comm *created;
    TRY(creek_mpi_clone_comm(comm, &created));
    created->topology = creek_mpi_copy_topology(graph);
    *newcomm = created->handle;
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Dist_graph_create_adjacent, MPI_Comm handle, int indegree, const int sources[],
         const int sourceweights[], int outdegree, const int destinations[],
         const int destweights[], MPI_Info info, int, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE_INTRA(comm);
    TRY(creek_mpi_check_hints(info));
    TRY(check_edges(comm, indegree, sources, sourceweights));
    TRY(check_edges(comm, outdegree, destinations, destweights));
    bool is_weighted = sourceweights != MPI_UNWEIGHTED && destweights != MPI_UNWEIGHTED;
    struct topology graph = {MPI_DIST_GRAPH,
                             is_weighted,
                             .source_weights = {indegree, sourceweights},
                             .destination_weights = {outdegree, destweights},
                             .sources = {indegree, sources},
                             .destinations = {outdegree, destinations}};
    return create_graph(comm, &graph, newcomm);
}

/* Each edge is sent to both of its ends. */
struct edge {
    int neighbor, weight;
    int is_outgoing;
};

/* Edges grouped by rank. Counts and offsets are in bytes. */
struct edge_buffer {
    int counts[CREEK_MAX_CORES], offsets[CREEK_MAX_CORES];
    int edge_count;
    struct edge *edges;
};

/* Sets the offsets of `buffer` from its counts, and allocates its edges. */
static void allocate_edges(struct edge_buffer *buffer, int rank_count)
{
    int bytes = 0;
    for (int rank = 0; rank < rank_count; bytes += buffer->counts[rank++])
        buffer->offsets[rank] = bytes;
    buffer->edge_count = bytes / (int)sizeof(struct edge);
    buffer->edges = creek_mpi_allocate((size_t)bytes);
}

/* Counts `edge` for `rank`, and stores it too once `buffer` has its edges allocated. */
static void add_edge(struct edge_buffer *buffer, int rank, struct edge edge)
{
    if (buffer->edges != NULL)
        buffer->edges[(size_t)(buffer->offsets[rank] + buffer->counts[rank]) / sizeof edge] = edge;
    buffer->counts[rank] += (int)sizeof edge;
}

static void add_edges(struct edge_buffer *buffer, int n, const int sources[], const int degrees[],
                      const int destinations[], const int weights[])
{
    for (int rank = 0; rank < CREEK_MAX_CORES; rank++)
        buffer->counts[rank] = 0;
    for (int i = 0, index = 0; i < n; i++) {
        for (int end = index + degrees[i]; index < end; index++) {
            int weight = weights != MPI_UNWEIGHTED ? weights[index] : 0;
            add_edge(buffer, sources[i], (struct edge){destinations[index], weight, true});
            add_edge(buffer, destinations[index], (struct edge){sources[i], weight, false});
        }
    }
}

static int exchange_edges(const struct comm *comm, const struct edge_buffer *out,
                          struct edge_buffer *in)
{
    TRY(PMPI_Alltoall(out->counts, 1, MPI_INT, in->counts, 1, MPI_INT, comm->handle));
    allocate_edges(in, comm->members.size);
    return PMPI_Alltoallv(out->edges, out->counts, out->offsets, MPI_BYTE, in->edges, in->counts,
                          in->offsets, MPI_BYTE, comm->handle);
}

static int create_from_edges(struct comm *comm, const struct edge_buffer *buffer, bool is_weighted,
                             MPI_Comm *newcomm)
{
    int *ranks = creek_mpi_allocate(2 * (size_t)buffer->edge_count * sizeof *ranks);
    int *weights = ranks + buffer->edge_count;
    int indegree = 0;
    for (int i = 0; i < buffer->edge_count; i++)
        indegree += !buffer->edges[i].is_outgoing;
    int outdegree = buffer->edge_count - indegree;
    int next_indices[] = {0, indegree};
    for (int i = 0; i < buffer->edge_count; i++) {
        int index = next_indices[buffer->edges[i].is_outgoing]++;
        ranks[index] = buffer->edges[i].neighbor;
        weights[index] = buffer->edges[i].weight;
    }
    struct topology graph = {MPI_DIST_GRAPH,
                             is_weighted,
                             .source_weights = {indegree, weights},
                             .destination_weights = {outdegree, weights + indegree},
                             .sources = {indegree, ranks},
                             .destinations = {outdegree, ranks + indegree}};
    int error = create_graph(comm, &graph, newcomm);
    free(ranks);
    return error;
}

MPI_CALL(MPI_Dist_graph_create, MPI_Comm handle, int n, const int sources[], const int degrees[],
         const int destinations[], const int weights[], MPI_Info info, int, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE_INTRA(comm);
    TRY(creek_mpi_check_hints(info));
    TRY(check_edges(comm, n, sources, MPI_UNWEIGHTED));
    REQUIRE_ARRAY(degrees, n);
    int edge_count = 0;
    for (int i = 0; i < n; i++) {
        REQUIRE_NOT_NEGATIVE(degrees[i], MPI_ERR_ARG);
        REQUIRE(!ckd_add(&edge_count, edge_count, degrees[i]), MPI_ERR_ARG,
                "the sum of degrees exceeds INT_MAX");
    }
    TRY(check_edges(comm, edge_count, destinations, weights));

    struct edge_buffer out = {};
    struct edge_buffer in = {};
    add_edges(&out, n, sources, degrees, destinations, weights);
    allocate_edges(&out, comm->members.size);
    add_edges(&out, n, sources, degrees, destinations, weights);
    int error;
    CALL_BACK(error = exchange_edges(comm, &out, &in));
    if (error == MPI_SUCCESS)
        error = create_from_edges(comm, &in, weights != MPI_UNWEIGHTED, newcomm);
    free(out.edges);
    free(in.edges);
    return error;
}

MPI_CALL(MPI_Dist_graph_neighbors_count, MPI_Comm handle, int *indegree, int *outdegree,
         int *weighted)
{
    ENTER_TOPOLOGY(comm, graph, handle, MPI_DIST_GRAPH);
    REQUIRE_POINTER(indegree);
    REQUIRE_POINTER(outdegree);
    *indegree = graph->sources.count;
    *outdegree = graph->destinations.count;
    RETURN_VALUE(weighted, graph->is_weighted);
}

static int return_weights(int weights[], int capacity, struct int_array source)
{
    if (weights == MPI_UNWEIGHTED || weights == MPI_WEIGHTS_EMPTY)
        return MPI_SUCCESS;
    return creek_mpi_return_array(weights, capacity, source);
}

MPI_CALL(MPI_Dist_graph_neighbors, MPI_Comm handle, int maxindegree, int sources[],
         int sourceweights[], int maxoutdegree, int destinations[], int destweights[])
{
    ENTER_TOPOLOGY(comm, graph, handle, MPI_DIST_GRAPH);
    TRY(creek_mpi_return_array(sources, maxindegree, graph->sources));
    TRY(creek_mpi_return_array(destinations, maxoutdegree, graph->destinations));
    TRY(return_weights(sourceweights, maxindegree, graph->source_weights));
    return return_weights(destweights, maxoutdegree, graph->destination_weights);
}
