/* Grids and graphs on all 48 cores, whose ranks are their core numbers. */
#include "abi/mesh.h"
#include "tests/mpi/support/world.h"

static void check_dims(int nodes, const int given[3], const int expected[3])
{
    int dims[3] = {given[0], given[1], given[2]};
    MPI_Dims_create(nodes, 3, dims);
    CHECK(memcmp(dims, expected, sizeof dims) == 0);
}

static void check_grid(void)
{
    MPI_Comm grid;
    MPI_Comm row;
    int dims[2];
    int periods[2];
    int coords[2];
    int source;
    int dest;
    MPI_Cart_create(WORLD, 2, (int[]){5, 9}, (int[]){false, true}, false, &grid);
    CHECK_EQUAL(grid == MPI_COMM_NULL, world_rank >= 45);
    if (grid == MPI_COMM_NULL)
        return;
    MPI_Cart_get(duplicate_comm(grid), 2, dims, periods, coords);
    CHECK(dims[0] == 5 && periods[1] && coords[0] == world_rank / 9 && coords[1] == world_rank % 9);
    MPI_Cart_rank(grid, (int[]){coords[0], coords[1] - 18}, &source);
    CHECK_EQUAL(source, world_rank);
    MPI_Cart_shift(grid, 0, 1, &source, &dest);
    CHECK(source == (world_rank < 9 ? MPI_PROC_NULL : world_rank - 9) &&
          dest == (world_rank >= 36 ? MPI_PROC_NULL : world_rank + 9));
    MPI_Cart_shift(grid, 1, -10, &source, &dest);
    CHECK_EQUAL(source, world_rank - world_rank % 9 + (world_rank + 1) % 9);
    MPI_Cart_sub(grid, (int[]){false, true}, &row);
    MPI_Cart_get(row, 1, dims, periods, coords);
    CHECK(get_size(row) == 9 && dims[0] == 9 && periods[0] && coords[0] == world_rank % 9);
}

/* Sums the hops from each rank's `source`. */
static int sum_hops(MPI_Comm comm, int source)
{
    int cores[MAX_RANKS];
    MPI_Allgather(&world_rank, 1, MPI_INT, cores, 1, MPI_INT, comm);
    int hops = source == MPI_PROC_NULL ? 0 : creek_count_hops(world_rank, cores[source]);
    MPI_Allreduce(MPI_IN_PLACE, &hops, 1, MPI_INT, MPI_SUM, comm);
    return hops;
}

static int sum_grid_hops(int ndims, const int dims[], bool periodic, bool reorder)
{
    MPI_Comm grid;
    int hops = 0;
    MPI_Cart_create(WORLD, ndims, dims, (int[]){periodic, periodic, periodic}, reorder, &grid);
    for (int dimension = 0; dimension < ndims; dimension++) {
        int source;
        int dest;
        MPI_Cart_shift(grid, dimension, 1, &source, &dest);
        hops += sum_hops(grid, source);
    }
    return hops;
}

static void check_placement(const char *name, int ndims, const int dims[], bool periodic,
                            int max_hops)
{
    int identity_hops = sum_grid_hops(ndims, dims, periodic, false);
    int reordered_hops = sum_grid_hops(ndims, dims, periodic, true);
    if (world_rank == 0)
        printf("%s: %d hops, %d reordered\n", name, identity_hops, reordered_hops);
    CHECK(reordered_hops <= identity_hops && reordered_hops <= max_hops);
}

/* A ring that visits the nodes in steps of 13. */
static void check_graph(void)
{
    int index[MAX_RANKS];
    int edges[MAX_RANKS];
    MPI_Comm graph;
    int kind;
    int count;
    int neighbor;
    for (int node = 0; node < world_size; node++) {
        index[node] = node + 1;
        edges[node] = (node + 13) % world_size;
    }
    MPI_Graph_create(WORLD, world_size, index, edges, true, &graph);
    MPI_Topo_test(graph, &kind);
    MPI_Graph_neighbors_count(graph, get_rank(graph), &count);
    MPI_Graph_neighbors(graph, get_rank(graph), 1, &neighbor);
    CHECK(kind == MPI_GRAPH && count == 1 && neighbor == edges[get_rank(graph)]);
    int identity_hops = sum_hops(WORLD, edges[world_rank]);
    int reordered_hops = sum_hops(graph, neighbor);
    if (world_rank == 0)
        printf("scrambled ring: %d hops, %d reordered\n", identity_hops, reordered_hops);
    CHECK(reordered_hops <= 28);
}

/* Rank r has an edge of weight r to r + 1, and rank 0 alone declares them all. */
static void check_dist_graph(void)
{
    int sources[MAX_RANKS];
    int degrees[MAX_RANKS];
    int destinations[MAX_RANKS];
    for (int rank = 0; rank < world_size; rank++) {
        sources[rank] = rank;
        degrees[rank] = 1;
        destinations[rank] = (rank + 1) % world_size;
    }
    int previous = (world_rank + world_size - 1) % world_size;
    int next = (world_rank + 1) % world_size;
    MPI_Comm graphs[2];
    MPI_Dist_graph_create(WORLD, world_rank == 0 ? world_size : 0, sources, degrees, destinations,
                          world_rank == 0 ? sources : MPI_WEIGHTS_EMPTY, MPI_INFO_NULL, false,
                          &graphs[0]);
    MPI_Dist_graph_create_adjacent(WORLD, 1, &previous, MPI_UNWEIGHTED, 1, &next, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, false, &graphs[1]);
    for (int i = 0; i < 2; i++) {
        MPI_Comm graph = duplicate_comm(graphs[i]);
        int indegree;
        int outdegree;
        int is_weighted;
        int weights[] = {-1, -1};
        MPI_Dist_graph_neighbors_count(graph, &indegree, &outdegree, &is_weighted);
        CHECK(indegree == 1 && outdegree == 1 && is_weighted == (i == 0));
        MPI_Dist_graph_neighbors(graph, 1, sources, &weights[0], 1, destinations, &weights[1]);
        CHECK(sources[0] == previous && destinations[0] == next);
        CHECK(weights[0] == (is_weighted ? previous : -1) &&
              weights[1] == (is_weighted ? world_rank : -1));
    }
}

int main(void)
{
    init_world();
    if (world_rank == 0) {
        check_dims(48, (int[]){0, 0, 0}, (int[]){4, 4, 3});
        check_dims(48, (int[]){0, 1, 0}, (int[]){8, 1, 6});
        check_dims(47, (int[]){0, 0, 0}, (int[]){47, 1, 1});
        check_dims(2095133040, (int[]){0, 0, 0}, (int[]){1292, 1287, 1260});
    }
    check_grid();
    check_placement("8x6", 2, (int[]){8, 6}, false, 58);
    check_placement("6x8", 2, (int[]){6, 8}, false, 58);
    check_placement("8x6 torus", 2, (int[]){8, 6}, true, 116);
    check_placement("4x4x3", 3, (int[]){4, 4, 3}, false, 104);
    check_graph();
    check_dist_graph();
    return MPI_Finalize();
}
