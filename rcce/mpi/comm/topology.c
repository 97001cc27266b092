/* What all kinds of topology share. */
#include "rcce/mpi/comm/topology.h"

#include <sys/param.h>

struct topology *creek_mpi_copy_topology(const struct topology *topology)
{
    size_t value_count = 0;
    for (int i = 0; i < TOPOLOGY_ARRAYS; i++)
        value_count += (size_t)topology->arrays[i].count;
    struct topology *copy = creek_mpi_allocate(sizeof *copy + value_count * sizeof(int));
    *copy = *topology;
    int *values = (int *)(copy + 1);
    for (int i = 0; i < TOPOLOGY_ARRAYS; values += copy->arrays[i++].count) {
        creek_mpi_return_array(values, copy->arrays[i].count, copy->arrays[i]);
        copy->arrays[i].values = values;
    }
    return copy;
}

int creek_mpi_create_topology(struct comm *comm, int color, int node,
                              const struct topology *topology, MPI_Comm *newcomm)
{
    TRY(creek_mpi_split_comm(comm, node == MPI_UNDEFINED ? node : color, node, newcomm));
    if (node != MPI_UNDEFINED)
        find_comm(*newcomm)->topology = creek_mpi_copy_topology(topology);
    return MPI_SUCCESS;
}

int creek_mpi_return_array(int array[], int capacity, struct int_array source)
{
    REQUIRE_NOT_NEGATIVE(capacity, MPI_ERR_ARG);
    int count = MIN(source.count, capacity);
    REQUIRE_ARRAY(array, count);
    for (int i = 0; i < count; i++)
        array[i] = source.values[i];
    return MPI_SUCCESS;
}

MPI_CALL(MPI_Topo_test, MPI_Comm handle, int *status)
{
    ENTER_COMM(comm, handle);
    RETURN_VALUE(status, comm->topology != NULL ? comm->topology->kind : MPI_UNDEFINED);
}
