/* Cartesian topologies. Ranks run through a grid in row-major order. */
#include "rcce/mpi/comm/placement.h"
#include "rcce/mpi/comm/topology.h"

#include <stdlib.h>

/* Returns the difference between the ranks of neighbours in `dimension`. */
static int get_stride(const struct topology *grid, int dimension)
{
    int stride = 1;
    for (int later = dimension + 1; later < grid->dims.count; later++)
        stride *= grid->dims.values[later];
    return stride;
}

static int wrap_coordinate(int coordinate, int size)
{
    if ((unsigned)coordinate < (unsigned)size)
        return coordinate;
    int remainder = coordinate % size;
    return remainder < 0 ? remainder + size : remainder;
}

/* Stores the ranks at `-distance` and `distance` from `rank` along `dimension` in `neighbors`. */
static void shift_rank(const struct topology *grid, int rank, int dimension, int distance,
                       int neighbors[2])
{
    int size = grid->dims.values[dimension];
    int stride = get_stride(grid, dimension);
    int from = rank / stride % size;
    bool is_periodic = grid->periods.values[dimension] != 0;
    if (distance <= -size || distance >= size)
        distance = is_periodic ? distance % size : size;
    for (int i = 0; i < 2; i++) {
        int to = i == 0 ? from - distance : from + distance;
        int wrapped = wrap_coordinate(to, size);
        neighbors[i] =
            is_periodic || wrapped == to ? rank + (wrapped - from) * stride : MPI_PROC_NULL;
    }
}

static int select_grid_node(const struct comm *comm, int node_count, int ndims, const int dims[],
                            const int periods[])
{
    struct node_graph graph = {.node_count = node_count};
    for (int dimension = ndims - 1, stride = 1; dimension >= 0; stride *= dims[dimension--]) {
        int span = stride * dims[dimension];
        for (int start = 0; start < node_count && span != stride; start += span) {
            for (int node = start + stride; node < start + span; node++)
                creek_mpi_connect_nodes(&graph, node - stride, node);
            for (int node = start; periods[dimension] && node < start + stride; node++)
                creek_mpi_connect_nodes(&graph, node + span - stride, node);
        }
    }
    return creek_mpi_select_node(comm, &graph);
}

/* Creates the grid of `color`, in which this member has rank `node`. */
static int create_grid(struct comm *comm, int color, int node, int ndims, const int dims[],
                       const int periods[], MPI_Comm *newcomm)
{
    int *neighbors = creek_mpi_allocate(2 * (size_t)ndims * sizeof *neighbors);
    struct topology grid = {MPI_CART, .dims = {ndims, dims}, .periods = {ndims, periods}};
    grid.sources = grid.destinations = (struct int_array){2 * ndims, neighbors};
    for (int i = 0; node != MPI_UNDEFINED && i < ndims; i++)
        shift_rank(&grid, node, i, 1, &neighbors[2 * i]);
    int error = creek_mpi_create_topology(comm, color, node, &grid, newcomm);
    free(neighbors);
    return error;
}

static int map_grid(const struct comm *comm, int ndims, const int dims[], const int periods[],
                    bool reorder, int *newrank)
{
    REQUIRE_INTRA(comm);
    REQUIRE_NOT_NEGATIVE(ndims, MPI_ERR_DIMS);
    REQUIRE_ARRAY(dims, ndims);
    REQUIRE_ARRAY(periods, ndims);
    int node_count = 1;
    for (int i = 0; i < ndims; i++) {
        REQUIRE(dims[i] > 0, MPI_ERR_DIMS, "dims[%d] is %d", i, dims[i]);
        REQUIRE(dims[i] <= comm->members.size / node_count, MPI_ERR_ARG,
                "the grid has more nodes than the %d ranks", comm->members.size);
        node_count *= dims[i];
    }
    if (comm->members.rank >= node_count)
        RETURN_VALUE(newrank, MPI_UNDEFINED);
    RETURN_VALUE(newrank, reorder ? select_grid_node(comm, node_count, ndims, dims, periods)
                                  : comm->members.rank);
}

MPI_CALL(MPI_Cart_map, MPI_Comm handle, int ndims, const int dims[], const int periods[],
         int *newrank)
{
    ENTER_COMM(comm, handle);
    return map_grid(comm, ndims, dims, periods, true, newrank);
}

MPI_CALL(MPI_Cart_create, MPI_Comm handle, int ndims, const int dims[], const int periods[],
         int reorder, MPI_Comm *newcomm)
{
    ENTER_COMM(comm, handle);
    REQUIRE_POINTER(newcomm);
    *newcomm = MPI_COMM_NULL;
    int node;
    TRY(map_grid(comm, ndims, dims, periods, reorder != 0, &node));
    return create_grid(comm, 0, node, ndims, dims, periods, newcomm);
}

MPI_CALL(MPI_Cart_sub, MPI_Comm handle, const int remain_dims[], MPI_Comm *newcomm)
{
    ENTER_TOPOLOGY(comm, grid, handle, MPI_CART);
    REQUIRE_ARRAY(remain_dims, grid->dims.count);
    int *dims = creek_mpi_allocate(2 * (size_t)grid->dims.count * sizeof *dims);
    int *periods = dims + grid->dims.count;
    int rank = comm->members.rank;
    int first_rank = rank; /* of this member's subgrid */
    int node = 0;
    int ndims = 0;
    for (int i = 0; i < grid->dims.count; i++) {
        if (!remain_dims[i])
            continue;
        int stride = get_stride(grid, i);
        dims[ndims] = grid->dims.values[i];
        int coordinate = rank / stride % dims[ndims];
        first_rank -= coordinate * stride;
        node = node * dims[ndims] + coordinate;
        periods[ndims++] = grid->periods.values[i];
    }
    /* A grid of no dimensions is one point, and as in MPICH there is only one such grid. */
    if (ndims == 0 && rank != 0)
        node = MPI_UNDEFINED;
    int error = create_grid(comm, first_rank, node, ndims, dims, periods, newcomm);
    free(dims);
    return error;
}

MPI_CALL(MPI_Cartdim_get, MPI_Comm handle, int *ndims)
{
    ENTER_TOPOLOGY(comm, grid, handle, MPI_CART);
    RETURN_VALUE(ndims, grid->dims.count);
}

static int return_coordinates(const struct topology *grid, int rank, int maxdims, int coords[])
{
    REQUIRE(maxdims >= grid->dims.count, MPI_ERR_ARG,
            "maxdims is %d, but the grid has %d dimensions", maxdims, grid->dims.count);
    REQUIRE_ARRAY(coords, grid->dims.count);
    for (int i = grid->dims.count - 1; i >= 0; i--) {
        coords[i] = rank % grid->dims.values[i];
        rank /= grid->dims.values[i];
    }
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Cart_coords, MPI_Comm handle, int rank, int maxdims, int coords[])
{
    ENTER_TOPOLOGY(comm, grid, handle, MPI_CART);
    REQUIRE_RANK(rank, comm->members.size, MPI_ERR_RANK);
    return return_coordinates(grid, rank, maxdims, coords);
}

MPI_CALL(MPI_Cart_get, MPI_Comm handle, int maxdims, int dims[], int periods[], int coords[])
{
    ENTER_TOPOLOGY(comm, grid, handle, MPI_CART);
    TRY(return_coordinates(grid, comm->members.rank, maxdims, coords));
    TRY(creek_mpi_return_array(dims, maxdims, grid->dims));
    return creek_mpi_return_array(periods, maxdims, grid->periods);
}

MPI_CALL(MPI_Cart_rank, MPI_Comm handle, const int coords[], int *rank)
{
    ENTER_TOPOLOGY(comm, grid, handle, MPI_CART);
    REQUIRE_ARRAY(coords, grid->dims.count);
    int result = 0;
    for (int i = 0; i < grid->dims.count; i++) {
        int coordinate = wrap_coordinate(coords[i], grid->dims.values[i]);
        REQUIRE(coordinate == coords[i] || grid->periods.values[i], MPI_ERR_ARG,
                "coords[%d] is %d, outside the grid", i, coords[i]);
        result = result * grid->dims.values[i] + coordinate;
    }
    RETURN_VALUE(rank, result);
}

MPI_CALL(MPI_Cart_shift, MPI_Comm handle, int direction, int disp, int *source, int *dest)
{
    ENTER_TOPOLOGY(comm, grid, handle, MPI_CART);
    REQUIRE(direction >= 0 && direction < grid->dims.count, MPI_ERR_DIMS,
            "direction is %d, but the grid has %d dimensions", direction, grid->dims.count);
    REQUIRE_POINTER(source);
    REQUIRE_POINTER(dest);
    int neighbors[2] = {grid->sources.values[2 * direction],
                        grid->sources.values[2 * direction + 1]};
    if (disp != 1)
        shift_rank(grid, comm->members.rank, direction, disp, neighbors);
    *source = neighbors[0];
    *dest = neighbors[1];
    return MPI_SUCCESS;
}
